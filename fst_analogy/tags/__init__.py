"""Parses and compares tags, and converts them between UniMorph and other schemes."""
