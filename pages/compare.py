"""Variants of one experiment, on the same noise."""

from sgdviz.hosts.streamlit.shell import open_page

open_page("compare")
