"""A short course: predict, see, then meet a challenge."""

from sgdviz.hosts.streamlit.shell import open_page
from sgdviz.topics.registry import LESSONS

open_page(LESSONS)
