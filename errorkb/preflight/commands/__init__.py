"""Finds launch commands in scripts, container files and logs. All of it stays text."""
