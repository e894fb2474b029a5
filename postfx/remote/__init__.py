"""The sockets of a live run: the page, the stream and OSC, in a process of their own; and finding a run."""
