"""How many guards become checks, and whether the checks are right."""
