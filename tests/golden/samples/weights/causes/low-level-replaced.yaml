about: A library's own words replace a low-level error.
shared: false
records:
- {id: library, message: the cone number must be whole}
