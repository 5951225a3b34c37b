"""Programs of our own that provoke an error and then fix it. docs/advice.md has their format."""
