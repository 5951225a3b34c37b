about: A long template loses nothing by a difference of case. The first template is one letter too
  short for that.
shared: false
records:
- {id: too-short, message: gas valve stuck during the preheat}
- {id: long-enough, message: stoneware split on the lowest shelf}
