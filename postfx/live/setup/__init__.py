"""What a live run is asked to do: its show and its looks."""
