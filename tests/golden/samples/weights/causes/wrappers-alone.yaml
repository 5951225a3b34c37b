about: With no cause in the log, the wrapper with a record or a stack comes first.
shared: false
records:
- {id: wrapper, message: The burner could not be lit in the usual way. See the root cause above.}
