about: Each kind of error comes before the kinds that the log printed earlier.
shared: false
records:
- {id: muted, message: the studio radio is out of tune, muted: true}
- {id: routine, message: the kiln has begun its cooling stage, severity: info, kind: log}
- {id: harmless, message: the pyrometer is being recalibrated, nature: harmless}
- {id: warning, message: 'no profile for this kiln, so firing is slow', severity: warning, kind: log}
- {id: handled, message: the gas pressure is below the minimum, nature: cause}
- {id: peak, message: the peak temperature was never reached}
