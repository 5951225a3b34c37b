requirements:
  serde_json: [serde_json, ""]
  wasi@0.11.0+wasi-snapshot: [wasi, 0.11.0+wasi-snapshot]
refused: [serde@^1, serde@=1.0.0, 'a"b', a.b]
same_name: []
versions: [0.9.0, 0.10.0, 1.0.0-rc.1, 1.0.0, 1.0.10]
install:
  cargo add url@2.5.2: [url@2.5.2]
frames:
  /home/me/.cargo/registry/src/index.example-1949cf8c6b5b557f/sha-1-0.10.1/src/lib.rs:
    [sha-1, 0.10.1, sha-1/src/lib.rs]
  C:\Users\me\.cargo\registry\src\index.example-6f17d22bba15001f\clap-4.0.0-rc.1\src\a.rs:
    [clap, 4.0.0-rc.1, clap/src/a.rs]
projects:
  Cargo.lock:
    files:
      Cargo.lock: |
        version = 4
        [[package]]
        name = "shop"
        version = "0.1.0"
        [[package]]
        name = "url"
        version = "2.5.2"
        source = "registry+https://github.com/rust-lang/index"
        [[package]]
        name = "gadget"
        version = "1.2.0"
        source = "sparse+https://crates.example/index/"
        [[package]]
        name = "fork"
        version = "0.3.0"
        source = "git+https://code.example/fork#abc"
      vendor/url/Cargo.toml: "package.version = '2.5.2'"
    finds:
      - url@2.5.2 installed
      - gadget@1.2.0 from sparse+https://crates.example/index/
      - fork@0.3.0 comes from git+https://code.example/fork#abc
