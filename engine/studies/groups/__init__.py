"""The studies of groups of cases, and of the slices where a model is weak."""
