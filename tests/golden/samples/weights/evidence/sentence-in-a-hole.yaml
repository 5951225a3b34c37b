about: Only so many words in a hole count against the match. The first template is one letter too
  short for that.
shared: false
records:
- {id: too-short, message: 'pyrometer is jammed for {n} today'}
- {id: long-enough, message: 'stoneware has warped for {n} today'}
