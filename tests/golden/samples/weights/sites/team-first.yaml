about: A team's record comes before the one that the stack names.
shared: false
records:
- {id: passed-over, message: the peak temperature was never reached}
- {id: chosen, message: the peak temperature was never reached, path: wheel/motor.py, origin: team}
