"""The index file: how it is built, stored, and asked which templates a text might fit."""
