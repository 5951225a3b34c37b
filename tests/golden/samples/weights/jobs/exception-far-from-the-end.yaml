about: The step went on long after the exception, so its last lines are a better guess.
