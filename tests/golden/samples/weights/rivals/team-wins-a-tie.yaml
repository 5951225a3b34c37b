about: A team's template wins a tie, even against more punctuation.
shared: false
records:
- {id: bracketed, message: 'the peak of ({peak}) was never reached'}
- {id: team, message: 'the peak of {peak} was never reached', origin: team, kind: '', error_class: ''}
