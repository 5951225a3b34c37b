about: The package that the log mentions comes before one with advice.
shared: false
records:
- {id: passed-over, message: the peak temperature was never reached, path: wheel/motor.py, origin: bundled}
- {id: chosen, message: the peak temperature was never reached}
