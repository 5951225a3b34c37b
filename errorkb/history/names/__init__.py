"""What one release defines, worked out from its source without running it."""
