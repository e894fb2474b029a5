"""Effects on a live source: the window, its panel, hot reload and recording."""
