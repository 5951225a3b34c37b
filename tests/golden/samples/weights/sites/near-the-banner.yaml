about: The release nearest to the banner's comes before the newest.
shared: false
records:
- id: peak
  message: the peak temperature was never reached
  places:
  - {release: '2.0', line: 40}
  - {release: '1.0', line: 90, age: 1}
