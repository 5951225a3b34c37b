about: A stack that ends at the site supports even a poor fit. The first template is one letter too
  short for that.
shared: false
records:
- {id: too-short, message: pyrometer is jammed}
- {id: long-enough, message: stoneware has warped}
