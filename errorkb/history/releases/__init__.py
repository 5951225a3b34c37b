"""Any file of any release, read from the index within a budget."""
