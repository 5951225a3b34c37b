about: The line that gives an error comes before the line that defines its text.
shared: false
records:
- id: peak
  message: the peak temperature was never reached
  places:
  - {line: 10, kind: definition}
  - {line: 40}
