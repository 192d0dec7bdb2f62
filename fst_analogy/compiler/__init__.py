"""Compiles a `Grammar` into its two transducers. `transducers` shows the whole."""
