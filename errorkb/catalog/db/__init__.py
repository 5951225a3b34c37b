"""What SQLite and PostgreSQL do differently: set-up, locks, bulk writes and full-text search."""
