"""The expression tree, its operations, and its translation from and to Python's syntax."""
