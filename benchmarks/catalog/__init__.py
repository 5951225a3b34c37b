"""Importing and searching a large catalog."""
