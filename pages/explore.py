"""Pick a cost, a schedule and the noise; see the paths and where the runs end."""

from sgdviz.hosts.streamlit.shell import open_page

open_page("explore")
