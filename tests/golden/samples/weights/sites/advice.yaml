about: A record with advice comes before one without.
shared: false
records:
- {id: passed-over, message: the peak temperature was never reached, path: wheel/motor.py}
- {id: chosen, message: the peak temperature was never reached, origin: bundled, age: 1}
