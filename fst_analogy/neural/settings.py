"""Sets a network's size and training. The defaults are from section 3.7.3.2 of Fam's thesis."""

from typing import NamedTuple


class Settings(NamedTuple):
    embedding: int = 300
    hidden: int = 100
    rate: float = 5e-4
    batch: int = 20
    patience: int = 30
    """Training stops after this many epochs in a row that bring no improvement on dev."""
    epochs: int = 1000
    """Training never takes more than this many epochs."""
    dropout: float = 0.2
    copies: bool = False
    """Whether the network may copy a letter from its input. The thesis's network cannot."""
    seed: int = 0
