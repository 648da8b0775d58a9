"""Weak slices: which columns are searched, how, and what is said of the result."""
