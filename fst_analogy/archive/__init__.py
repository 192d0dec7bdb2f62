"""The bytes of a `.far` archive: its container, manifest and grid index."""
