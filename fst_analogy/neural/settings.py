"""A network's size and training. The defaults are those of the thesis (3.7.3.2)."""

from typing import NamedTuple


class Settings(NamedTuple):
    embedding: int = 300
    hidden: int = 100
    rate: float = 5e-4
    batch: int = 20
    patience: int = 30
    """Training stops after so many epochs that are no better on dev."""
    epochs: int = 1000
    """Or after so many in all."""
    dropout: float = 0.2
    copies: bool = False
    """Whether the network may point at a letter of its input, which the thesis's may not."""
    seed: int = 0
