"""Reads and writes `.far` archives and lookup images, with their manifests and grid indexes."""
