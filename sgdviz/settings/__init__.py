"""A setting's name and range, stated once for validation, controls and links."""
