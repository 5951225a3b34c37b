about: A line with no level is the cause only near the end of the log.
shared: false
records: []
