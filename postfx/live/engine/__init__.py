"""Drawing a live run's frames as they come."""
