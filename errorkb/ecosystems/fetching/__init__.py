"""What the ecosystems share when they fetch: clients, the download cache and limits."""
