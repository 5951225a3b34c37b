about: A match that punctuation sets apart needs more letters. The first template is one letter too
  short for that.
shared: false
records:
- {id: too-short, message: pyrometer is jammed}
- {id: long-enough, message: stoneware has warped}
