about: A team's template beats one with more punctuation.
shared: false
records:
- {id: team, message: 'the peak of {peak} was never reached', origin: team, kind: '', error_class: ''}
- {id: ruled, message: 'the peak of {peak} ---------------------------------------- was never reached'}
