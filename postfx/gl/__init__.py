"""OpenGL: contexts, render textures, materials and blit. The only importer of PyOpenGL."""
