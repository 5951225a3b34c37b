about: A backtrace shows where the error was handled, and a parser adds a position to its words.
shared: false
records:
  - {id: open, message: cannot open the studio, places: [{path: src/main.rs}]}
  - {id: reading, message: reading the glaze list, places: [{path: src/glazes.rs}]}
  - {id: long, message: name too long, places: [{path: glaze/src/error.rs}]}
