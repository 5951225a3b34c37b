about: An error line just after an exception follows from it, and a later one does not.
shared: false
records: []
