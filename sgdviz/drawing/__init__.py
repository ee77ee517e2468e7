"""Scenes: Plotly backdrops with layers that move over them, and the panels that pages share."""
