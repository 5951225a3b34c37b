about: A short template that fits only in other case needs more letters. The first template is one
  letter too short for that.
shared: false
records:
- {id: too-short, message: gas valve does not answer}
- {id: long-enough, message: clay body has come out dull}
