"""Map the chance of a global minimum, and the steps that it costs, over two settings."""

from sgdviz.hosts.streamlit.shell import open_page

open_page("tune")
