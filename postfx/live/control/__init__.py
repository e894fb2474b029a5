"""Changing a live run: its commands, and the clients that give them."""
