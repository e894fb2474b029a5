"""Shaders and effects for OBS's shaderfilter plug-in."""
