"""What the user has decided, how it is changed, and its evaluation."""
