"""The speed and accuracy of diagnosing a log."""
