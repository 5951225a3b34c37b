about: Without a frame, only a long statement names its site.
shared: false
records:
- {id: bare, message: assert shelf is not None, has_message: false, error_class: AssertionError, kind: assert}
