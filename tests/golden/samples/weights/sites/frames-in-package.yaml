about: The package that the stack passes through comes before the one whose class agrees.
shared: false
records:
- {id: passed-over, message: the peak temperature was never reached, path: wheel/motor.py, error_class: OSError}
- {id: chosen, message: the peak temperature was never reached}
