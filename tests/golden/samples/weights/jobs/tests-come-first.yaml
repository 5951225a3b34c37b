about: A failed test comes before a compiler's error, which a test may have printed.
