about: Errors that keep coming for very long are no longer one incident.
shared: false
records: []
options: {limit: 2}
