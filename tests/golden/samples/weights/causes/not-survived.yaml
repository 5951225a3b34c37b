about: An error a little before the end still comes first.
shared: false
records: []
