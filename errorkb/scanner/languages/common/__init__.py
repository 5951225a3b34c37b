"""What the languages share: the parsed file, message expressions and the search for sites."""
