requirements:
  github.com/BurntSushi/toml: [github.com/BurntSushi/toml, ""]
  gopkg.in/yaml.v3@v3.0.1: [gopkg.in/yaml.v3, v3.0.1]
refused: [cobra, all, github.com/acme/..., github.com/acme/../up, github.com/acme/shop@<v2]
same_name: []
versions: [v0.0.0-20230102150405-1a2b3c4d5e6f, v0.0.0-20240102150405-0a2b3c4d5e6f, v0.1.0,
           v1.9.0, v1.10.0-rc.1, v1.10.0, v2.0.0+incompatible]
install:
  go get github.com/spf13/cobra@v1.8.0: [github.com/spf13/cobra@v1.8.0]
frames:
  /home/a.b/go/pkg/mod/github.com/!burnt!sushi/toml@v1.3.2/decode.go:
    [github.com/BurntSushi/toml, v1.3.2, github.com/BurntSushi/toml/decode.go]
  gopkg.in/yaml.v3@v3.0.1/yaml.go: [gopkg.in/yaml.v3, v3.0.1, gopkg.in/yaml.v3/yaml.go]
  /cache/modules/github.com/jackc/pgx/v5@v5.7.1/pgconn/config.go:
    [github.com/jackc/pgx/v5, v5.7.1, github.com/jackc/pgx/v5/pgconn/config.go]
projects:
  go.mod:
    files:
      go.mod: |
        module shop.example/shop
        go 1.22
        require code.example/one v1.0.0
        require (
          "code.example/two" v2.0.0+incompatible // indirect

          code.example/forked v1.0.0
          code.example/inside v0.0.0
          code.example/outside v0.0.0
        )
        exclude ()
        replace code.example/forked v1.0.0 => code.example/acme/fork v1.0.1
        replace (
          code.example/inside => ./inside
          code.example/outside => ../outside
        )
      vendor/code.example/one/a.go: ""
    finds:
      - code.example/one@v1.0.0 installed
      - code.example/two@v2.0.0+incompatible
      - code.example/acme/fork@v1.0.1
      - code.example/outside comes from ../outside
