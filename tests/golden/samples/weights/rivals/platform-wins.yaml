about: The runtime's template beats a library's with a few more letters.
shared: false
records:
- {id: library, message: 'the peak of {peak}deg was never reached'}
- {id: runtime, message: 'the peak of {peak} was never reached', repo: platform/system, origin: bundled,
  kind: '', path: system, error_class: ''}
