"""One renderer for each file format."""
