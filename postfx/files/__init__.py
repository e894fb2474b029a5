"""Naming, finding, locking and writing files."""
