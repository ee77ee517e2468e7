"""A page as a function of its link: edits in, a description in plain data out."""
