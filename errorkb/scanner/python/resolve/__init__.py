"""Finds the value behind a name, in its own scope or in another module of the package."""
