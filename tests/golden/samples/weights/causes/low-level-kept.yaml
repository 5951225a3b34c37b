about: Two words tell less than the low-level error.
shared: false
records:
- {id: library, message: bad cone}
