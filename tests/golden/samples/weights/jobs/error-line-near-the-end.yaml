about: An error line shortly before the step's end is the cause.
