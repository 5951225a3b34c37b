about: A compiler's error is the cause, although other work went on for a while.
