"""The app: Streamlit gives the navigation, the sidebar and the layout, and serves the requests."""

import os

# Read when NumPy and SciPy load. Our matrices are small, and idle BLAS threads spin on the cores
# that the server needs.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
