"""Bottou's algorithms on generated data, the penguins or the visitor's own table."""

from sgdviz.hosts.streamlit.shell import open_page

open_page("learning")
