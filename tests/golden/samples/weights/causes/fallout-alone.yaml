about: Fallout that comes first is the cause, if the log has nothing better.
shared: false
records: []
