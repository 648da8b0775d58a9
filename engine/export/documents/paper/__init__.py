"""The report for a journal."""
