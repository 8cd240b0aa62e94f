"""Drive the real Claude Code, Codex, Gemini CLI and pi against a scripted model on loopback.

A host runs with a scratch home, a made-up key and none of the caller's environment.
`python -m lab` downloads the hosts.

    isolate()
    with Lab(lambda request: say("ok"), host="pi") as lab:
        terminal = lab.terminal()
        terminal.type("hello")
        lab.wait(lambda: lab.requests)
"""

from .download import WITH_MODS, WITHOUT_MODS, download
from .hosts import HOSTS
from .isolation import isolate
from .scratch import Lab
from .script import Reply, Request, call, say
from .terminal import Terminal

__all__ = [
    "HOSTS",
    "WITHOUT_MODS",
    "WITH_MODS",
    "Lab",
    "Reply",
    "Request",
    "Terminal",
    "call",
    "download",
    "isolate",
    "say",
]
