- id: errorkb-preflight
  name: errorkb preflight
  description: Check the launch commands in scripts, Dockerfiles and YAML files.
  entry: errorkb preflight
  language: python
  files: (\.(sh|bash|sbatch|ya?ml)|(^|/)(Dockerfile|Containerfile)[^/]*)$
  require_serial: true
