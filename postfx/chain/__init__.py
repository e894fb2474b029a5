"""Chains, and passes by name or from a file. Chain files and their versions."""
