"""Optional advice from a language model, for records that nobody has written about."""
