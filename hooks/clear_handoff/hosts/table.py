"""Every host. mypy checks each module of a row against its protocol."""

from . import claude, codex, gemini, pi
from .protocols import Host

HOSTS = {
    "claude": Host(claude.hooks, claude.transcripts, claude.setup),
    "codex": Host(codex.hooks, codex.transcripts, codex.setup),
    "gemini": Host(gemini.hooks, gemini.transcripts, gemini.setup),
    "pi": Host(pi.hooks, pi.transcripts, pi.setup),
}
DEFAULT = "claude"
