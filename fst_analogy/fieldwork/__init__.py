"""What a fieldworker gets back from an archive: their own sheet filled, or a plain table."""
