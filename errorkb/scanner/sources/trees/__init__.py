"""A tree of files: unpacked, listed, sorted into source and the rest, and named."""
