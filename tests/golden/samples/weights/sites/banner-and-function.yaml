about: The banner's release, in the frame's function, comes before a line that fits by chance.
shared: false
records:
- id: peak
  message: the peak temperature was never reached
  places:
  - {release: '2.0', line: 40}
  - {release: '1.0', line: 90, age: 1}
