"""Claude Code: command hooks on every version, and beside them the mod where the host has mods."""

from . import hooks, setup, transcripts

__all__ = ["hooks", "setup", "transcripts"]
