"""The Streamlit side: the shell, the address bar, the controls and the job runner."""

import os

# Read when NumPy and SciPy load. Our matrices are small, and idle BLAS threads spin on the cores
# that the server needs.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
