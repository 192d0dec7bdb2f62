"""Files as bytes and lines: decoding, unpacking and saving."""
