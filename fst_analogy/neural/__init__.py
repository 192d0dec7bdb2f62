"""This package holds a sequence-to-sequence network.

No other package uses PyTorch, which is imported only when a network is needed.
"""
