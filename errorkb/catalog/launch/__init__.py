"""Settings as records, and preflight against the stored releases."""
