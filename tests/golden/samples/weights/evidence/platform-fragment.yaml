about: A platform's message may stand anywhere in a line. The first template is one letter too short
  for that.
shared: false
records:
- {id: too-short, message: pyrometer stuck, repo: platform/system, origin: bundled, kind: '', path: system,
  error_class: ''}
- {id: long-enough, message: teapot has warped, repo: platform/system, origin: bundled, kind: '',
  path: system, error_class: ''}
