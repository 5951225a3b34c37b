about: One more letter beats much punctuation.
shared: false
records:
- {id: ruled, message: 'the peak of {peak} ---------------------------------------- was never reached'}
- {id: celsius, message: 'the peak of {peak}C {rule} was never reached'}
