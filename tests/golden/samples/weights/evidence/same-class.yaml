about: A library's own class supports the match. The first template is one letter too short for that.
shared: false
records:
- {id: too-short, message: pyrometer is jammed during the preheat, error_class: KilnError}
- {id: long-enough, message: stoneware has warped on the lowest shelf, error_class: KilnError}
