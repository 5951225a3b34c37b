about: A team's template with no class needs more letters on an exception. The first template is one
  letter too short for that.
shared: false
records:
- {id: too-short, message: gas valve is jammed, origin: team, kind: '', error_class: ''}
- {id: long-enough, message: clay body has warped, origin: team, kind: '', error_class: ''}
