about: An error line further back is only part of a guess.
