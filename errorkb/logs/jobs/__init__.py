"""Reads the structure of a job: its steps, and the reports of the tools that it ran."""
