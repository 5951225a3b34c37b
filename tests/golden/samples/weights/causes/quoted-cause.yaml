about: The error that a message passes on is the cause.
shared: false
records:
- {id: outer, message: 'Failed to fire the second batch: {error}'}
- {id: peak, message: the peak temperature was never reached}
