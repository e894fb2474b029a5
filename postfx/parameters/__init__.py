"""What a pass takes: each parameter's declaration, checks and help."""
