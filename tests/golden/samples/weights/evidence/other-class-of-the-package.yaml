about: Another class of the same package supports the match. The first template is one letter too
  short for that.
shared: false
records:
- {id: too-short, message: gas valve does not answer during the preheat}
- {id: long-enough, message: clay body has come out dull on the lowest shelf}
