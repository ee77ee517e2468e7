"""Results as the player in a notebook: plain HTML output, with no server and no extension."""
