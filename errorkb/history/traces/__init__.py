"""What a log says about a failure and the environment that it ran in."""
