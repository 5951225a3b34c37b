"""What `serve` runs: the web server and the scan worker beside it."""
