"""The facts that git gives, and a clean `git status`."""

import os

import pytest

from clear_handoff.system import git as product
from clear_handoff.system import owners
from inprocess import quick_world  # noqa: F401
from support import git, repository


@pytest.fixture(autouse=True)
def _patient(monkeypatch):
    """A busy machine must not make git look slow."""
    monkeypatch.setattr(product, "PATIENCE", 30)


def facts(world, project=None):
    terminal = world.started(project)
    terminal.hand_off("# Title")
    return terminal.clear().context.partition("Recorded when it was written:\n")[2].splitlines()


def test_outside_git_there_are_no_facts(world):
    assert facts(world) == []


def test_a_repository_with_no_commit(world):
    git(world.project, "init")
    assert facts(world) == ["Git: branch main at no commit", "Changed files: none"]


@pytest.mark.parametrize(
    ("commands", "branch"),
    [
        ([], "main"),
        (["checkout --detach"], ""),
        (["checkout -b fix/é", "branch a/fix/é", "pack-refs --all"], "fix/é"),
        (["pack-refs --all", "commit --allow-empty -m newer"], "main"),
    ],
)
def test_the_position_is_gits_own(world, commands, branch):
    repository(world.project)
    for command in commands:
        git(world.project, *command.split())
    assert product.position(str(world.project)) == (branch, git(world.project, "rev-parse", "HEAD"))


def test_a_folder_where_a_packed_branch_was(world):
    repository(world.project)
    git(world.project, "pack-refs", "--all")
    (world.project / ".git/refs/heads/main").mkdir()
    assert product.position(str(world.project)) == ("main", git(world.project, "rev-parse", "HEAD"))


def test_a_worktree_has_its_own_facts(world):
    repository(world.project)
    second = world.root / "second"
    git(world.project, "worktree", "add", "-b", "side", str(second))
    (second / ".tmp").mkdir()
    (second / "né.py").touch()
    commit = git(second, "rev-parse", "HEAD")[:12]
    assert facts(world, second) == [f"Git: branch side at {commit}", "Changed files:", "  ?? né.py"]
    assert git(second, "status", "--porcelain", "-uall", ".tmp") == ""


def test_a_long_list_of_changes_is_cut(world):
    repository(world.project)
    for number in range(45):
        (world.project / f"{number:02}.txt").touch()
    assert facts(world)[-2:] == ["  ?? 39.txt", "  and 5 others"]


def test_a_moved_checkout_names_the_old_and_the_new(world, terminal):
    repository(world.project)
    terminal.hand_off("# Title")
    old = git(world.project, "rev-parse", "HEAD")[:12]
    assert "has moved" not in terminal.clear().notice
    git(world.project, "commit", "--allow-empty", "-m", "second")
    git(world.project, "checkout", "--detach")
    move = f"from branch main at {old} to no branch at {git(world.project, 'rev-parse', 'HEAD')[:12]}"
    arrived = terminal.clear()
    assert move in arrived.context
    assert move in arrived.notice


@pytest.mark.parametrize(("script", "mode"), [(None, 0), ("exit 128", 0o755), ("", 0o644)])
def test_a_missing_or_broken_git_costs_only_the_changed_files(world, script, mode):
    repository(world.project)
    world.env["PATH"] = str(world.root)
    if script is not None:
        (world.root / "git").write_text(f"#!/bin/sh\n{script}\n")
        (world.root / "git").chmod(mode)
    position, changes = facts(world)
    assert position.startswith("Git: branch main")
    assert changes.startswith("Changed files: not recorded")


def test_a_slow_git_is_cut_off(world, monkeypatch):
    repository(world.project)
    (world.root / "git").write_text("#!/bin/sh\nexec sleep 600\n")
    (world.root / "git").chmod(0o755)
    world.env["PATH"] = f"{world.root}:{world.env['PATH']}"
    started, start = [], product.start
    monkeypatch.setattr(product, "start", lambda *given: started.append(start(*given)) or started[0])
    monkeypatch.setattr(product, "PATIENCE", 0.01)
    assert facts(world)[1].startswith("Changed files: not recorded")
    assert product.finish(started[0], 30)
    assert not owners.alive(started[0])


@pytest.mark.parametrize("folder", [".", "a [b]*/#c"])
@pytest.mark.parametrize("tracked", [None, {}, {"keep.txt": "x"}, {".gitignore": "*.log"}])
def test_git_status_stays_clean(world, folder, tracked):
    project = world.project / folder
    os.makedirs(project if tracked is None else project / ".tmp", exist_ok=True)
    for name, text in (tracked or {}).items():
        (project / ".tmp" / name).write_text(text)
    repository(world.project)
    exclude = world.project / ".git/info/exclude"
    exclude.parent.mkdir(exist_ok=True)
    exclude.write_text("mine")
    terminal = world.started(project)
    terminal.hand_off("# One")
    once = exclude.read_text()
    terminal.hand_off("# Two")
    assert git(world.project, "status", "--porcelain", "-uall") == ""
    assert exclude.read_text() == once
    assert once.splitlines()[0] == "mine"


def test_it_stays_out_of_a_repository_that_is_made_later(world, terminal):
    terminal.hand_off("# Title")
    git(world.project, "init")
    assert git(world.project, "status", "--porcelain") == ""
