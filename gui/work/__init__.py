"""The open work: its session and history, and how it is opened, changed and kept."""
