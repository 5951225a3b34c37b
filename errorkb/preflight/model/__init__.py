"""What a walk computes with: values that may be unknown, and its own state."""
