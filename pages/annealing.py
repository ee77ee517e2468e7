"""Noise as heat: the density of the runs, their escapes and their cooling, beside the theory."""

from sgdviz.hosts.streamlit.shell import open_page

open_page("annealing")
