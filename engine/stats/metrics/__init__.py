"""The metrics, each as one record with its formula."""
