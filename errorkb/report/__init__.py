"""Diagnoses and records as text, for terminals, pull requests and CI.

Everything here starts from a `Reply`, so a local diagnosis and a server's are shown alike.
"""
