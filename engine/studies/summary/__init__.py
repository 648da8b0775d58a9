"""The studies of the matrix as a whole: its metrics, plots, formulas and methods."""
