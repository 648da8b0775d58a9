"""The studies of what comes next: use in the field, and the size of a further study."""
