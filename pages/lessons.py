"""A short course: predict, see, then meet a challenge."""

from sgdviz.hosts.streamlit.shell import open_page

open_page("lessons")
