about: Fallout after a wrapper is no cause.
shared: false
records: []
