about: Of two templates with the same letters, the one with more punctuation wins.
shared: false
records:
- {id: loose, message: 'the peak of {peak} was never reached'}
- {id: bracketed, message: 'the peak of ({peak}) was never reached'}
