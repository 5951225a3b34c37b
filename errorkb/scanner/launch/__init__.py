"""A release's settings, and the part of its source that preflight follows."""
