"""pi. It has no command hooks, so everything comes through the extension in hooks/pi.js."""

from . import hooks, setup, transcripts

__all__ = ["hooks", "setup", "transcripts"]
