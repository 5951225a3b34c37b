"""Django's SQLite backend, which can also read where it cannot write."""
