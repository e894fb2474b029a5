"""The render graph: passes record draws between render textures, and one executor runs them."""
