"""The Streamlit side: the shell, the address bar, the controls and the job runner."""
