"""Carries a project over to its file read again, or to a new one."""
