about: Even a team's template needs many letters inside a word. The first template is one letter too
  short for that.
shared: false
records:
- {id: too-short, message: chimney does not answer at dawn, origin: team, kind: '', error_class: ''}
- {id: long-enough, message: platter has come out dull inside, origin: team, kind: '', error_class: ''}
