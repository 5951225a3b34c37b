"""Starts and measures the real processes that the benchmarks use."""
