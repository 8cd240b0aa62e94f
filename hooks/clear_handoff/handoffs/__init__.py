"""Handoffs: written at the end of one conversation, and delivered once to the next."""
