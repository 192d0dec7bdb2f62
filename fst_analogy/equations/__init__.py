"""This package solves analogical equations between strings, and compiles them to transducers."""
