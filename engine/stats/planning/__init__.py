"""Forecasts, sample sizes, and the tables behind printed figures."""
