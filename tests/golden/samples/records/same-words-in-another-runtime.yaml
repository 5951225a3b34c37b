about: A Rust library has the words of one of Node's own errors.
records:
  - {id: export, message: "{name} is not a function", path: kiln/src/export.rs, error_class: "", kind: return}
