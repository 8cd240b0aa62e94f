import json
import os
import re
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from clear_handoff.events import CommandName
from clear_handoff.hosts.claude.hooks import START_HOOKS
from clear_handoff.hosts.protocols import Kind
from clear_handoff.plugin import layout
from harness import ROOT
from support import WHEELS, git


def manifest(name):
    return json.loads((ROOT / name).read_text())


def files_in(folder):
    return {path.relative_to(folder) for path in Path(folder).rglob("*.*") if "__pycache__" not in path.parts}


def test_no_manifest_names_a_version():
    """With one, a host would ignore every commit that forgot to raise it."""
    manifests = [manifest(f".{host}-plugin/plugin.json") for host in ("claude", "codex")]
    assert not any("version" in each for each in [*manifests, *manifest(".claude-plugin/marketplace.json")["plugins"]])


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        ("hooks.json", r"set -- (\w+) claude"),
        (".codex-plugin/hooks.json", r" (\w+) codex"),
        ("hooks/bridge.js", r'send\(\$, "(\w+)"'),
        ("hooks/pi.js", r'(?:send|launch)\("(\w+)"'),
        ("hooks/launch.sh", r"(?m)(?:^ +|\| )(\w+)\.(?:\*|pi|codex|gemini)"),
    ],
)
def test_what_mypy_cannot_read_names_only_known_kinds(name, pattern):
    named = set(re.findall(pattern, (ROOT / name).read_text()))
    assert named and named <= {kind.value for kind in Kind}


def test_the_manifests_agree_with_the_code():
    assert {path.stem for path in (ROOT / "commands").iterdir()} == {each.value for each in CommandName}
    starts = [hook["command"] for group in manifest("hooks.json")["hooks"]["SessionStart"] for hook in group["hooks"]]
    assert sum("-- start claude" in command for command in starts) == START_HOOKS


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_pip_gives_a_working_program_that_holds_the_whole_plugin(tmp_path, source):
    checkout = Path(layout.lay_out(str(tmp_path / "checkout")))
    expected = files_in(checkout)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        (checkout / name).write_bytes((ROOT / name).read_bytes())
    if source == "wheel":
        subprocess.run([sys.executable, "-m", "build", "--no-isolation", checkout], check=True, capture_output=True)
        (wanted,) = checkout.glob("dist/*.whl")
    else:
        for arguments in (["init"], ["add", "."], ["commit", "-m", "all"]):
            git(checkout, *arguments)
        wanted = f"git+{checkout.as_uri()}"
    venv.create(tmp_path / "venv", with_pip=True)
    programs = tmp_path / "venv/bin"
    offline = {**os.environ, "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(WHEELS)}
    subprocess.run([programs / "pip", "install", "--quiet", wanted], check=True, env=offline)

    done = subprocess.run([programs / "clear-handoff", "doctor"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    lay_out = "from clear_handoff.plugin import layout; layout.lay_out('installed')"
    subprocess.run([programs / "python", "-c", lay_out], cwd=tmp_path, check=True)
    assert files_in(tmp_path / "installed") == expected
