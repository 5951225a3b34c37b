about: A short message that points elsewhere is a wrapper.
shared: false
records:
- {id: wrapper, message: The burner could not be lit in the usual way. See the root cause above.}
