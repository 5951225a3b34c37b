"""Preflight against the programs themselves."""
