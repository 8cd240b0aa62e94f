"""Files, text, processes and git. Nothing here knows of handoffs or hosts."""
