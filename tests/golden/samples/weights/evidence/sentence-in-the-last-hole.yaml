about: Fewer words count against it in a hole at the end. The first template is one letter too short
  for that.
shared: false
records:
- {id: too-short, message: 'gas valve is jammed for {n}'}
- {id: long-enough, message: 'clay body has warped for {n}'}
