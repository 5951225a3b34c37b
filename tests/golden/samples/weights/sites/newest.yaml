about: With no other sign, the newest release is chosen.
shared: false
records:
- id: peak
  message: the peak temperature was never reached
  places:
  - {release: '1.0', line: 90, age: 1}
  - {release: '2.0', line: 40}
