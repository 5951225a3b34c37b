"""Turns an expression into the message templates that it can print."""
