"""The search for weak slices."""
