"""Tools that run other tools."""
