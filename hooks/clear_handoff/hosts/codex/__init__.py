"""Codex CLI. Its terminals share one daemon, so there is no owner, and no hook can clear."""

from . import hooks, setup, transcripts

__all__ = ["hooks", "setup", "transcripts"]
