"""The frame store: frames, the signals that are worked out from them, and the threads that do so."""
