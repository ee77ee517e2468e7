"""Check the hypotheses of Bottou's two theorems, and watch the error fall, stall or explode."""

from sgdviz.hosts.streamlit.shell import open_page

open_page("convergence")
