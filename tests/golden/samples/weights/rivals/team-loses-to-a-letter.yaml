about: One more letter beats a team's template.
shared: false
records:
- {id: team, message: 'the peak of {peak} was never reached', origin: team, kind: '', error_class: ''}
- {id: celsius, message: 'the peak of {peak}C was never reached'}
