"""Where a live run's picture goes, but for the window."""
