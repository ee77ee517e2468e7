"""Search for every minimum without noise, and race the methods against Langevin search."""

from sgdviz.hosts.streamlit.shell import open_page

open_page("search")
