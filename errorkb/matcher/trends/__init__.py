"""Counts each error by file, worker and time, and notices when it rises."""
