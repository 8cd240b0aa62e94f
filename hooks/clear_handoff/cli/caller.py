"""Who is calling the program: an agent, from the shell of a terminal that the hooks know, or else the user."""

from __future__ import annotations

import os

from ..core import state, terminals
from ..core.terminals import Terminal
from ..events import Session
from ..hosts.table import HOSTS
from ..system import files, owners


def session() -> Session:
    cwd = os.path.realpath(os.getcwd())
    user = Session(cwd, cwd=cwd, attended=os.isatty(0) or os.isatty(1), in_shell=True)
    agents = _agents(user)
    if not agents:
        return user
    for name in _terminal_names(list(agents.values())):
        terminal = terminals.load(name)
        if terminal.host in agents and files.inside(cwd, terminal.project):
            return _in_terminal(agents[terminal.host], name, terminal)
    return next(iter(agents.values()))


def _agents(shell: Session) -> dict[str, Session]:
    """A host that was started from another's shell leaves the marks of both."""
    marked = {name: host.hooks.read_shell() for name, host in HOSTS.items()}
    return {
        name: shell._replace(
            host=name,
            by_agent=True,
            conversation=state.safe_name(marks.conversation),
            owner=marks.owner,
            attended=marks.attended,
            subagent=marks.subagent,
        )
        for name, marks in marked.items()
        if marks
    }


def _terminal_names(agents: list[Session]) -> list[str]:
    """The nearest first. A sandbox hides the ancestors, and a host with no owner is known by its conversation."""
    ownerless = [agent.conversation for agent in agents if not agent.owner]
    return [*ownerless, *_ancestors(), *(agent.owner for agent in agents)]


def _ancestors() -> list[str]:
    found, pid = [], os.getppid()
    while pid > 1:
        found.append(owners.of(pid))
        pid = owners.parent(pid)
    return found


def _in_terminal(agent: Session, name: str, terminal: Terminal) -> Session:
    return agent._replace(
        owner="" if name == terminal.conversation else name,
        conversation=agent.conversation or terminal.conversation,
        project=terminal.project,
        attended=terminal.attended,
        driven=terminal.driven,
        transcript=terminal.transcript,
        window=terminal.window,
        compacts_at=terminal.compacts_at,
    )
