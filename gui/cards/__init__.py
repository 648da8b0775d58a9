"""The matrix and its metrics, which are always in view."""
