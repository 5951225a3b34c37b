"""Keeps this process's matcher in step with the catalog, and counts what it finds."""
