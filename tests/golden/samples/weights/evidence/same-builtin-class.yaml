about: A built-in class supports the match a little. The first template is one letter too short for
  that.
shared: false
records:
- {id: too-short, message: gas valve is jammed during the slow preheat stage}
- {id: long-enough, message: platter has warped on the lowest shelf of the stack}
