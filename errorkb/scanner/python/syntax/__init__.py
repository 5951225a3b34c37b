"""Parses Python source, and gives names to the parts of its syntax tree."""
