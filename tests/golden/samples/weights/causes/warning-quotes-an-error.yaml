about: A warning comes before the error that it quotes.
shared: false
records:
- {id: slow, message: 'no profile for this kiln, so firing is slow', severity: warning, kind: log}
- {id: fallback, message: 'falling back to the slow schedule after: {error}', severity: warning, kind: log}
- {id: peak, message: the peak temperature was never reached}
