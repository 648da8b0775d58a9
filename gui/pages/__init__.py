"""The pages on the right. Each opens with its answer."""
