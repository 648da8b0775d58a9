"""The plots and the pictures of cases that pages show."""
