"""RetroArch's GLSL shaders and presets."""
