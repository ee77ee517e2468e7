import sgdviz.hosts.streamlit  # noqa: F401  (Limits BLAS to one thread before NumPy loads, as in the app.)
