about: An exception is the cause, although the script tidied up after it.
