about: A library's template with many more letters beats the runtime's.
shared: false
records:
- {id: runtime, message: 'the peak of {peak} was never reached', repo: platform/system, origin: bundled,
  kind: '', path: system, error_class: ''}
- {id: library, message: 'the peak of {peak}degreescelsius was never reached'}
