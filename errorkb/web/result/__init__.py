"""What the result page and a share are made of."""
