"""The studies of single cases: lists of them, and the review of their labels."""
