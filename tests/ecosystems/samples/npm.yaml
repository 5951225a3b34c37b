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
