"""Reading which exact releases a project depends on. No build script is run for it."""
