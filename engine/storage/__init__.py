"""The `.fourfold` file: a zip of versioned JSON and Parquet. docs/project-format.md describes it."""

SUFFIX = ".fourfold"
