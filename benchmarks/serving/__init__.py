"""The web server under load and failure."""
