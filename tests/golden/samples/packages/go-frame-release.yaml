about: A path in the module cache names the module and its release.
shared: false
records:
  - id: shelf
    message: no shelf left
    places:
      - {package: code.example/Acme/kiln, path: code.example/Acme/kiln/load.go, release: v1.3.0, line: 50}
      - {package: code.example/Acme/kiln, path: code.example/Acme/kiln/load.go, release: v1.2.0, line: 41, age: 1}
