"""The ways to give an estimate its interval."""
