about: A warning that only wraps an error comes after it.
shared: false
records: []
