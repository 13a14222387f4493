"""HTTP and websocket routes beside Streamlit's own."""
