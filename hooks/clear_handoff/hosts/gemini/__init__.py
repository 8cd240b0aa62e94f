"""Gemini CLI. AfterAgent clears and submits in one answer, and the conversation is its transcript."""

from . import hooks, setup, transcripts

__all__ = ["hooks", "setup", "transcripts"]
