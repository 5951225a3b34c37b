requirements:
  axios: [axios, ""]
  "@scope/name@2.0.0-rc.1": ["@scope/name", 2.0.0-rc.1]
refused: [axios@^1, gadget.tgz, gadget@a.tar.gz, acme/gadget]
same_name: []
versions: [0.9.0, 1.0.0-2, 1.0.0-10, 1.0.0-alpha, 1.0.0-alpha.1, 1.0.0-beta, 1.0.0, 1.9.0, 1.10.0]
install:
  npm install 'chalk@<5' axios@1.7.2: [chalk@<5, axios@1.7.2]
frames:
  /app/node_modules/axios/lib/axios.js: [axios, ""]
  /app/node_modules/a/node_modules/@scope/name/index.js: ["@scope/name", ""]
  /venv/site-packages/jupyterlab/node_modules/ws/index.js: [ws, ""]
  /app/node_modules/.pnpm/@scope+name@1.7.2_peer@2.0.0/node_modules/@scope/name/a.js: ["@scope/name", 1.7.2]
  /app/node_modules/.pnpm/express@4.21.2/node_modules/qs/index.js: [qs, ""]
  /app/.yarn/cache/ws-npm-8.18.0-56f68bc4d6-25eb33aff1.zip/node_modules/ws/index.js: [ws, 8.18.0]
projects:
  npm:
    files:
      package-lock.json: |
        {"lockfileVersion": 3, "packages": {
          "": {"name": "shop", "version": "1.0.0"},
          "node_modules/ws": {"version": "8.18.0"},
          "node_modules/tool-linux-arm64": {"version": "1.0.0", "cpu": ["arm64"]},
          "node_modules/old-ws": {"name": "ws", "version": "7.5.0"},
          "node_modules/ours": {"link": true, "resolved": "packages/ours"},
          "node_modules/@acme/ui": {"version": "2.0.0",
            "resolved": "https://npm.example/repo/@acme/ui/-/ui-2.0.0.tgz"},
          "node_modules/ws/node_modules/fork": {"version": "1.0.0",
            "resolved": "git+ssh://git@code.example/acme/fork.git#abc"}}}
      node_modules/ws/package.json: '{"name": "ws", "version": "8.18.0"}'
    finds:
      - ws@8.18.0 installed
      - ws@7.5.0
      - "@acme/ui@2.0.0 from https://npm.example/repo"
      - fork@1.0.0 comes from git+ssh://code.example/acme/fork.git#abc
  npm 6:
    files:
      package-lock.json: |
        {"lockfileVersion": 1, "dependencies": {
          "a": {"version": "1.0.0", "dependencies": {"b": {"version": "npm:@x/c@2.0.0"}}}}}
    finds: [a@1.0.0, "@x/c@2.0.0"]
  pnpm:
    files:
      pnpm-lock.yaml: |
        packages:
          '@scope/nine@1.0.0': {resolution: {integrity: sha512-x}}
          /six@2.0.0(peer@3.0.0): {}
          /@scope/five/3.0.0_peer@3.0.0: {}
          ours@file:packages/ours: {resolution: {type: directory}}
          fork@https://codeload.example/acme/fork/tar.gz/abc:
            {version: 1.0.0, resolution: {tarball: "https://codeload.example/acme/fork/tar.gz/abc"}}
    finds:
      - "@scope/nine@1.0.0"
      - six@2.0.0
      - "@scope/five@3.0.0"
      - fork@1.0.0 comes from https://codeload.example/acme/fork/tar.gz/abc
  Yarn 1:
    files:
      yarn.lock: |
        # yarn lockfile v1

        "@scope/a@^1.0.0", "@scope/a@^1.1.0":
          version "1.2.0"
          dependencies:
            version "^3"

        "alias@npm:real@^2":
          version "2.0.0"
          resolved "https://npm.example/real/-/real-2.0.0.tgz#abc"

        ours@file:../ours:
          version "1.0.0"
    finds:
      - "@scope/a@1.2.0"
      - real@2.0.0 from https://npm.example
      - ours@1.0.0 comes from file:../ours
  Yarn 4:
    files:
      .yarnrc.yml: "npmScopes: {acme: {npmRegistryServer: 'https://npm.example'}}"
      yarn.lock: |
        __metadata:
          version: 8
        "@acme/ui@npm:^2": {version: 2.0.0, resolution: "@acme/ui@npm:2.0.0"}
        "alias@npm:real@^2": {version: 2.10.0, resolution: "real@npm:2.10.0"}
        "shop@workspace:.": {version: 0.0.0-use.local, resolution: "shop@workspace:."}
    finds: ["@acme/ui@2.0.0 from https://npm.example", real@2.10.0]
  node_modules alone:
    files:
      node_modules/@scope/a/package.json: '{"name": "@scope/a", "version": "1.0.0"}'
      node_modules/@scope/a/node_modules/b/package.json: '{"name": "b", "version": "2.0.0"}'
      node_modules/.pnpm/c@3.0.0/node_modules/c/package.json: '{"name": "c", "version": "3.0.0"}'
      node_modules/broken/package.json: "{"
    finds: ["@scope/a@1.0.0 installed", c@3.0.0 installed, b@2.0.0 installed]
