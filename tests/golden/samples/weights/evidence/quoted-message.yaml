about: A message that another error quotes needs fewer letters. The first template is one letter too
  short for that.
shared: false
records:
- {id: too-short, message: pyrometer is jammed at dawn, error_class: ''}
- {id: long-enough, message: stoneware has warped inside, error_class: ''}
