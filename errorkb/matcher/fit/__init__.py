"""Lays a message over one template, exactly or in part, and reads its values."""
