"""Decode, draw, encode: for one file, a folder, or a film in segments."""
