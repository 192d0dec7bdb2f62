"""Running text, and lists of words."""
