"""Installing into Claude Code, and running it headless."""

from __future__ import annotations

from collections.abc import Sequence


def headless(arguments: Sequence[str]) -> list[str]:
    return ["claude", "-p", *arguments]
