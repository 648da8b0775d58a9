"""The ways to choose a threshold, and to check it."""
