"""What `match` and `run` need to read logs, ask for a diagnosis and print it."""
