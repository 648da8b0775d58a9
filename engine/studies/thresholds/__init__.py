"""The studies of a threshold: its targets, and whether it holds on other cases."""
