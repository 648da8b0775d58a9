"""The Compare page: models against each other, data sets over time, and pinned matrices."""
