about: A record with advice needs fewer letters. The first template is one letter too short for that.
shared: false
records:
- {id: too-short, message: pyrometer is jammed at dawn, origin: bundled}
- {id: long-enough, message: stoneware has warped inside, origin: bundled}
