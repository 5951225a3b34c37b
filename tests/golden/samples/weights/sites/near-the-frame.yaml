about: Of two sites in one file, the one nearer to the frame is chosen.
shared: false
records:
- id: peak
  message: the peak temperature was never reached
  places:
  - {release: '2.0', line: 40}
  - {release: '2.0', line: 90}
