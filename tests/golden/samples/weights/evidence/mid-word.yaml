about: A match that starts inside a word needs very many letters. The first template is one letter
  too short for that.
shared: false
records:
- {id: too-short, message: pyrometer is jammed during the slow preheat stage}
- {id: long-enough, message: clay body has warped on the lowest shelf of the stack}
