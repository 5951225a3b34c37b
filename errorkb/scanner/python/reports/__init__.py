"""Finds the statements and calls that report an error."""
