"""Results as scenes: Plotly backdrops with layers that move over them. No Streamlit here."""
