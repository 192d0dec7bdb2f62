"""Analogical equations as Pynini transducers."""
