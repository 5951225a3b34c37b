"""Stand-ins for the parts of Python and of common libraries that a start-up relies on."""
