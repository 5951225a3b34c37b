about: The class comes before the package that the log mentions.
shared: false
records:
- {id: passed-over, message: the peak temperature was never reached}
- {id: chosen, message: the peak temperature was never reached, path: wheel/motor.py, error_class: OSError}
