about: The class does not beat a template that explains much more.
shared: false
records:
- {id: same-class, message: 'the peak of {peak} was never reached', error_class: FiringError}
- {id: longer, message: 'the peak of {peak}celsius was never reached', error_class: ''}
