about: A compiler's error long before the step's end gives way to the exception that ends it.
