about: anyhow joins its contexts with colons, which no template holds.
shared: false
records:
  - {id: open, message: cannot open the studio, places: [{path: src/main.rs}]}
  - {id: reading, message: reading the glaze list, places: [{path: src/glazes.rs}]}
  - {id: long, message: name too long, places: [{path: glaze/src/error.rs}]}
