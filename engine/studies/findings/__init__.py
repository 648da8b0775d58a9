"""The checks that look for what is wrong, and the list that ranks their findings."""
