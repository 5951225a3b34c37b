"""What a diagnosis learns after matching: from releases, and from a record's check."""
