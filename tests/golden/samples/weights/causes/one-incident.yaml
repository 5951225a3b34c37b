about: Errors close together are one incident, and its first error leads.
shared: false
records: []
