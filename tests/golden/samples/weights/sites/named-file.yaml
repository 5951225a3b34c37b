about: The file that the stack names comes before the runtime's own record.
shared: false
records:
- {id: passed-over, message: the peak temperature was never reached, repo: platform/system, origin: bundled,
  kind: '', path: system, error_class: ''}
- {id: chosen, message: the peak temperature was never reached}
