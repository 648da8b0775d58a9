"""The Cases page: a list of cases as a table or a gallery, and the review of their labels."""
