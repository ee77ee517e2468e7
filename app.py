"""`streamlit run app.py` starts the app from a checkout."""

import streamlit as st

from sgdviz.hosts.streamlit.server import APP_OPTIONS, run_shell

app = st.App(run_shell, **APP_OPTIONS)
