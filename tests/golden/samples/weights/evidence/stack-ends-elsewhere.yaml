about: A site far up the stack is no support, and an end elsewhere counts against it. The first template
  is one letter too short for that.
shared: false
records:
- {id: too-short, message: chimney does not answer during the slow preheat stage}
- {id: long-enough, message: teapot has come out dull on the lowest shelf of the stack}
