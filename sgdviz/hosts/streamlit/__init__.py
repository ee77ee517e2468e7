"""The app: Streamlit gives the navigation, the sidebar and the layout, and serves the requests.

The server's own process only passes bytes. `pool.py` shares the requests out among workers.
"""

import os

# Read when NumPy and SciPy load, here and in the workers. Our matrices are small, and idle BLAS
# threads spin on the cores that the other workers need.
for _library in ("OPENBLAS_NUM", "MKL_NUM", "VECLIB_MAXIMUM"):
    os.environ.setdefault(f"{_library}_THREADS", "1")
