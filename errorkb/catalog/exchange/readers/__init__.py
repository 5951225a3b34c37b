"""Reads and checks untrusted import files, without the database."""
