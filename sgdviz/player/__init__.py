"""The player: JavaScript that draws a scene, and the Python that packs a scene for it."""
