about: Native code has no frame, so passing through its package is support. The first template is
  one letter too short for that.
shared: false
records:
- {id: too-short, message: gas valve does not answer during the preheat, path: kiln/heat.cpp}
- {id: long-enough, message: clay body has come out dull on the lowest shelf, path: kiln/heat.cpp}
