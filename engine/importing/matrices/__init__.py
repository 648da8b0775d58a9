"""A finished matrix among a grid’s cells."""
