about: Ordinary words in a hole count against the match. The first template is one letter too short
  for that.
shared: false
records:
- {id: too-short, message: 'pyrometer up for {n} today'}
- {id: long-enough, message: 'stoneware wet for {n} today'}
