"""The window, its keys and its panel."""
