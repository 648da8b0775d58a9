"""Scripts that generate files and package the app."""
