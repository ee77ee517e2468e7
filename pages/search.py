"""Search for every minimum without noise, and race the methods against Langevin search."""

from sgdviz.hosts.streamlit.shell import open_page
from sgdviz.topics.search.page import SEARCH

open_page(SEARCH)
