"""argparse, made fit for a hook, whose standard output belongs to the host."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Iterable
from typing import Any, NoReturn

from .. import Problem
from ..events import Session
from ..hosts.table import HOSTS
from ..replies import Reply
from ..runs.arguments import amount

Options = argparse.Namespace
Verb = Callable[[Session, Options], Iterable[Reply]]


class Usage(Problem):
    """The words were not understood."""


class Help(Exception):
    """The message is the help that was asked for."""


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        if sys.version_info >= (3, 14):
            options["color"] = False  # notices are shown with their control characters replaced
        super().__init__(**options)

    def error(self, message: str) -> NoReturn:
        raise Usage(f"{message}\n{self.format_usage().strip()}")

    def print_help(self, file: Any = None) -> NoReturn:
        raise Help(self.format_help().strip())


def option_at(words: list[str], name: str) -> int | None:
    """Where the option stands. Between two words of a prompt or a title it is a word too, as is all after `--`."""
    ours = words[: words.index("--")] if "--" in words else words
    is_text = [_is_text(before, word) for before, word in zip(["", *ours], ours)]
    for at, word in enumerate(ours):
        if word.partition("=")[0] == name and not (any(is_text[:at]) and any(is_text[at + 1 :])):
            return at
    return None


def _is_text(before: str, word: str) -> bool:
    is_host = before == "--host" and word in HOSTS
    return not (word.startswith("-") or is_host or amount(word))


class Verbs:
    """The verbs of one parser."""

    def __init__(self, parser: Parser) -> None:
        self._parsers = parser.add_subparsers(metavar="VERB")

    def add(self, name: str, verb: Verb, summary: str) -> Parser:
        parser = self._parsers.add_parser(name, help=summary, description=summary)
        parser.set_defaults(verb=verb)
        return parser
