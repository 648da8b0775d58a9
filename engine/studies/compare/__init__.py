"""Holds models, pins, groups and months against one another."""
