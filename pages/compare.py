"""Variants of one experiment, on the same noise."""

from sgdviz.hosts.streamlit.shell import open_page
from sgdviz.topics.compare.page import COMPARE

open_page(COMPARE)
