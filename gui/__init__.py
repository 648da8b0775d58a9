"""The window. It shows what the engine computes and does no arithmetic of its own."""
