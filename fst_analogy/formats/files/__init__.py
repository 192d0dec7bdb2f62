"""Handles files as bytes and lines: it identifies, unpacks, decodes and saves them."""
