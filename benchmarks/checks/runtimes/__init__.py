"""Compares derived checks with node, java, go and rustc, on guards from real libraries."""
