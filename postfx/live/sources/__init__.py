"""Where a live run's frames come from."""
