"""The package's layers, and the mistakes that mypy must catch."""

import ast
import re
import shutil
import subprocess
import sys
from graphlib import TopologicalSorter

import pytest

from harness import ROOT

PACKAGE = ROOT / "hooks/clear_handoff"
LAYERS = [
    ["__init__", "model_text", "events"],
    ["system"],
    ["core"],
    ["replies", "plugin"],
    ["hosts"],
    ["history"],
    ["handoffs", "plans"],
    ["runs"],
    ["cli"],
    ["dispatch"],
    ["hook"],
]
# Each is a file, a piece of it, and a mistake to put in its place.
MISTAKES = {
    "a handler's name": ("dispatch.py", "writing.on_stop(event)", "writing.on_stopp(event)"),
    "a handler's signature": ("dispatch.py", "hops.on_idle(event)", "hops.on_idle(session)"),
    "an event with no handler": ("dispatch.py", "isinstance(event, events.Crowded)", "isinstance(event, events.Wake)"),
    "another event's field": ("runs/hops.py", "event.interrupted", "event.typed"),
    "an event's kind": ("hosts/codex/hooks.py", "Kind.PERMIT", "Kind.PERMITS"),
    "a changed event": ("runs/turns.py", "session = event.session", "session = event.session = event.session"),
    "a record's key": ("handoffs/delivery.py", "record.made_in", "record.madein"),
    "a record's value": ("plans/injection.py", "_replace(blocks=0)", '_replace(blocks="0")'),
    "a sentinel's state": ("handoffs/verbs.py", "retire(State.CANCELLED)", 'retire("canceled")'),
    "a reply of the wrong kind": ("handoffs/writing.py", "yield Signal.ALLOW", 'yield Notice("allow")'),
    "an ability": ("runs/watch.py", "can.offer_tool", "can.has_tool"),
    "a verb's function": ("cli/verbs.py", "handoffs.show(", "handoffs.shows("),
    "a field of the model's text": ("plans/reminder.py", "format(path=progress)", "format(file=progress)"),
    "a bridge's answer": ("hosts/bridge.py", "end_turn=Signal", "ends_turn=Signal"),
}
# These are reported at the host's row.
HOST_MISTAKES = {
    "a missing host function": ("hosts/pi/transcripts.py", "def unfinished_work(", "def unfinished("),
    "a host function's signature": ("hosts/gemini/setup.py", "def check(project: str)", "def check(project: bytes)"),
}


def imports_of(path):
    """The package's modules that the one at `path` imports, anywhere in it."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level:
            base = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            for name in node.names:
                places = [base / f"{name.name}.py", base / name.name / "__init__.py"]
                yield next(each for each in [*places, base / "__init__.py", base.with_suffix(".py")] if each.exists())


def part_of(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


def test_each_part_imports_only_from_below_and_nothing_goes_round():
    height = {name: index for index, layer in enumerate(LAYERS) for name in layer}
    graph = {path: set(imports_of(path)) for path in PACKAGE.rglob("*.py")}
    edges = {(part_of(path), part_of(each)) for path, imported in graph.items() for each in imported}
    assert ("runs", "handoffs") in edges
    assert [(upper, lower) for upper, lower in edges if upper != lower and height[upper] <= height[lower]] == []
    TopologicalSorter(graph).prepare()


def test_no_private_module_of_the_standard_library_is_imported():
    private = re.compile(r"(?m)^\s*(?:import|from) _(?!_future__)")
    assert [path for path in PACKAGE.rglob("*.py") if private.search(path.read_text(encoding="utf-8"))] == []


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    """The line of each mistake, and what mypy says of a copy that has them all."""
    folder = tmp_path_factory.mktemp("planted")
    package = shutil.copytree(PACKAGE, folder / "hooks/clear_handoff")
    shutil.copy(ROOT / "pyproject.toml", folder)
    lines = {}
    for name, (file, right, wrong) in {**MISTAKES, **HOST_MISTAKES}.items():
        before, found, after = (package / file).read_text(encoding="utf-8").partition(right)
        assert found, f"{file} no longer has {right}"
        (package / file).write_text(before + wrong + after, encoding="utf-8")
        lines[name] = before.count("\n") + 1
    return lines, subprocess.run([sys.executable, "-m", "mypy"], cwd=folder, capture_output=True, text=True).stdout


def test_mypy_catches_every_planted_mistake(planted):
    lines, said = planted
    signs = {name: f"{file}:{lines[name]}: error" for name, (file, _, _) in MISTAKES.items()}
    signs["an event with no handler"] = 'Argument 1 to "_unhandled" has incompatible type "Crowded"'
    signs["a bridge's answer"] = 'Extra key "ends_turn"'
    for name, (file, _, _) in HOST_MISTAKES.items():
        protocol = file.rpartition("/")[2].removesuffix(".py").title()
        signs[name] = f'to "Host" has incompatible type Module; expected "{protocol}"'
    assert [name for name, sign in signs.items() if sign not in said] == [], said
