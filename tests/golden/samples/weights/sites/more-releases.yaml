about: A record that more releases have is the likelier one.
shared: false
records:
- {id: passed-over, message: the peak temperature was never reached, path: wheel/motor.py}
- id: chosen
  message: the peak temperature was never reached
  places:
  - {release: '2.0', line: 40}
  - {release: '1.0', line: 90, age: 1}
