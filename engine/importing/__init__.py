"""File → grid or table → column roles → project, with a notice for every decision made."""
