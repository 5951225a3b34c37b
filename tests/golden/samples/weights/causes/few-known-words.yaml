about: A few known words do not come before an earlier unknown error.
shared: false
records:
- {id: damper, message: the damper is jammed}
