about: An error that the program survived comes after the one that ends the log.
shared: false
records: []
