"""Four small services on real libraries, and how well their failures are answered."""
