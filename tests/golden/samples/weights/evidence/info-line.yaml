about: An error's words on an INFO line need more letters. The first template is one letter too short
  for that.
shared: false
records:
- {id: too-short, message: pyrometer is jammed during the preheat}
- {id: long-enough, message: stoneware has warped on the lowest shelf}
