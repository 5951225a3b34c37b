about: The runtime's record comes before a library that the log only mentions.
shared: false
records:
- {id: passed-over, message: the peak temperature was never reached}
- {id: chosen, message: the peak temperature was never reached, repo: platform/system, origin: bundled,
  kind: '', path: system, error_class: ''}
