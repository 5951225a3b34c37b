about: A template that covers the whole message needs few letters. The first template is one letter
  too short for that.
shared: false
records:
- {id: too-short, message: gas valve stuck}
- {id: long-enough, message: stoneware split}
