"""From a filled grid to the lexicon, the guesser and the archive."""
