"""Recovers the lines that a program wrote from what terminals and log collectors made of them."""
