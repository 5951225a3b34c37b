# The records that every sample log is matched against: those of `kiln`, an invented library.
#
# A record has an `id` and a `message`, and may have any other field of matcher.Entry: repo, code,
# regex, has_message, origin, nature, muted. Its one site is given by the fields of matcher.Place
# (release, age, path, line, function, error_class, severity, kind, wraps), and several sites by a
# list of those under `places`. The defaults are in tests/matcher/helpers.py.

- id: narrow
  message: shelf {n} is too narrow for this pot

- id: glaze
  message: No glaze is registered under the name {name}.
  error_class: LookupError
  path: kiln/glazes.py
  line: 8
  function: find

- id: see-above
  message: Firing did not start. See the root cause above.
  error_class: RuntimeError
  path: kiln/launch.py
  line: 12
  function: start

- id: worker-failed
  message: Worker failed with error '{error}'
  error_class: RuntimeError
  path: kiln/launch.py
  line: 30
  function: collect

- id: slow
  message: No profile for this kiln, so firing may be slow
  error_class: ""
  severity: warning
  kind: log
  line: 20

# Samples only ever echo this one as source code, so it must never be a finding.
- id: decoy
  message: the kiln door must be closed first
  line: 30

- id: refused
  message: "[Errno {n}] Connection refused"
  repo: platform/network
  origin: bundled
  error_class: ConnectionRefusedError
  path: network
  kind: ""
