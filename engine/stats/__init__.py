"""Metrics, intervals, thresholds and tests, as functions of counts and curves."""
