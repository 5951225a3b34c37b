about: Another class counts against the match. The first template is one letter too short for that.
shared: false
records:
- {id: too-short, message: burner does not answer while the chamber was still warming up}
- {id: long-enough, message: platter has warped when the door was opened after cooling down}
