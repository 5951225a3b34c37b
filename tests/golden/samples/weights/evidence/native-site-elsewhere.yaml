about: A stack that misses the package counts a little against native code. The first template is
  one letter too short for that.
shared: false
records:
- {id: too-short, message: chimney does not answer during the slow preheat stage, path: kiln/heat.cpp}
- {id: long-enough, message: teapot has come out dull on the lowest shelf of the stack, path: kiln/heat.cpp}
