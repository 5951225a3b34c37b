"""Decides which errors are causes and which only follow, and puts them in order."""
