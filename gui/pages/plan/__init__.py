"""The Plan page: what to expect in use, what one result means, and the size of the next study."""
