"""What failing code asks of a package, and which releases give it or ask for it."""
