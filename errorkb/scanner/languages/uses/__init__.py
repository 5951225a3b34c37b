"""Ties a message that is defined in one place to the lines that give it.

Go's `ErrClosed`, Rust's `Error::TooLong { len }` and Java's `new RangeException(n)` hold no text.
Their message is elsewhere, often in another file, while their condition is here. `finder` notes
both halves as each file is scanned, and `linking` joins them once the whole release is read.
"""
