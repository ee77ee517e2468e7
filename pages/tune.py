"""Map the chance of a global minimum, and the steps that it costs, over two settings."""

from sgdviz.hosts.streamlit.shell import open_page
from sgdviz.topics.tune.page import TUNE

open_page(TUNE)
