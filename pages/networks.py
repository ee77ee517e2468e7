"""Backpropagation in small networks: batch, incremental, with noise and with restarts."""

from sgdviz.hosts.streamlit.shell import open_page

open_page("networks")
