"""What `scan` needs beyond the catalog: a progress line, and reading the next source early."""
