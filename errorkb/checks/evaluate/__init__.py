"""Runs a check on given values, or on the values in a log."""
