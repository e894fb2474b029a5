"""Shader files written for other programs, as passes."""
