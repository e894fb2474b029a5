"""Unity's ShaderLab and HLSL."""
