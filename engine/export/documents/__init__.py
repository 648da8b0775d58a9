"""What the brief, the paper and the full report each say."""
