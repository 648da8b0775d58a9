"""Tests and intervals of differences."""
