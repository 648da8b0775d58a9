"""File → grid or table → column roles → document, with a notice for every decision made."""
