"""Each container as a grid of cells or a table."""
