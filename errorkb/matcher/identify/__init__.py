"""Chooses the record that explains a message best, or none."""
