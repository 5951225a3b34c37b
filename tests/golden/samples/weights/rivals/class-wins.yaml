about: The class settles a close case.
shared: false
records:
- {id: longer, message: 'the peak of {peak}deg was never reached', error_class: ''}
- {id: same-class, message: 'the peak of {peak} was never reached', error_class: FiringError}
