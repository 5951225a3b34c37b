"""Puts a check in words, and finds examples and the nearest values that pass."""
