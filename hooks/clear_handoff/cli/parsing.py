"""argparse, made fit for a hook, whose standard output belongs to the host."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Iterable
from typing import Any, NoReturn

from .. import Problem
from ..events import Session
from ..replies import Reply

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


class Verbs:
    """The verbs of one parser."""

    def __init__(self, parser: Parser) -> None:
        self._parsers = parser.add_subparsers(metavar="VERB")

    def add(self, name: str, verb: Verb, summary: str) -> Parser:
        parser = self._parsers.add_parser(name, help=summary, description=summary)
        parser.set_defaults(verb=verb)
        return parser
