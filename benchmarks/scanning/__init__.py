"""The speed and reach of scanning source."""
