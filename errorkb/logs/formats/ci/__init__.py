"""CI runners, whose logs are made of steps."""
