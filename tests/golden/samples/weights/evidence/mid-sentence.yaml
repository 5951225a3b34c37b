about: A match in the middle of a sentence needs many letters. The first template is one letter too
  short for that.
shared: false
records:
- {id: too-short, message: gas valve stuck during the preheat}
- {id: long-enough, message: stoneware split on the lowest shelf}
