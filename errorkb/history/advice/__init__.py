"""Turns what the releases show into fixes, sentences and timelines."""
