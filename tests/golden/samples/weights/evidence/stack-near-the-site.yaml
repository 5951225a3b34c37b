about: A helper may stand between the site and the end of the stack. The first template is one letter
  too short for that.
shared: false
records:
- {id: too-short, message: pyrometer is jammed}
- {id: long-enough, message: stoneware has warped}
