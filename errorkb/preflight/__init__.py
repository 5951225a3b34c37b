"""A launch command, checked against a release without running either. No Django."""
