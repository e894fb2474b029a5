"""Finding people and faces, with models that run in OpenCV."""
