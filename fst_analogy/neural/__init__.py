"""A sequence-to-sequence network. Only this package imports PyTorch, and only when it is used."""
