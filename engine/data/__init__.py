"""Counts, cases and their table, before any choice of the user’s."""
