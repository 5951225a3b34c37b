"""Compilers, linkers, linters and formatters."""
