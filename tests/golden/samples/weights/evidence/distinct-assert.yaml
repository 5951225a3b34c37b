about: Without a frame, only a long statement names its site.
shared: false
records:
- {id: bare, message: assert shelves and len(shelves) < limit, has_message: false, error_class: AssertionError,
  kind: assert}
