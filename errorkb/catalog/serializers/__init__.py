"""The public JSON forms of records, projects and diagnoses."""
