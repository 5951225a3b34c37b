about: A short message does not replace the error under it.
shared: false
records:
- {id: library, message: the cone number must be whole}
