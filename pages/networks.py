"""Backpropagation in small networks: batch, incremental, with noise and with restarts."""

from sgdviz.hosts.streamlit.shell import open_page
from sgdviz.topics.networks.page import NETWORKS

open_page(NETWORKS)
