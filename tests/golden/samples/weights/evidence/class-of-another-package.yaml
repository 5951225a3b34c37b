about: Another package's class counts against the match. The first template is one letter too short
  for that.
shared: false
records:
- {id: too-short, message: fan up while the chamber was still warming up for the bisque firing}
- {id: long-enough, message: teapot has come out dull when the door was opened after cooling down}
