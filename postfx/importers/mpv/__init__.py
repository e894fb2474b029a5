"""mpv's user shaders."""
