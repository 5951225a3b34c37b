"""What the finders of secrets share: a secret's place, and what is put there."""

MASK = "[redacted]"

# Where a secret starts and ends in a text. It never holds a line break.
Span = tuple[int, int]
