"""Running text: cuts it into words and sentences, and chooses each word's reading."""
