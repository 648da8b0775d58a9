"""What tools and people call things, as data."""
