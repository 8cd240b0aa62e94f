"""Files in a project are someone else's: they may come from a clone, and may be links."""

import json
import os
import stat
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from clear_handoff import hook, model_text
from clear_handoff.core import terminals
from clear_handoff.hosts.protocols import HookCall, Kind
from clear_handoff.system import git as product_git
from clear_handoff.system import owners
from inprocess import HOUR, World, clock, quick_world  # noqa: F401
from modded import DOCUMENT, FULL, Modded, said, write
from support import git, plan_at, repository

SECRET = "SECRET-WORDS"
NAMED = ".planning/alpha"
FOLDERS = [".tmp", ".planning", NAMED, ".planning/.archive", "docs", ".git/info"]
PLAN_FILES = ["task_plan.md", "findings.md", "progress.md", ".mode", "ledger-main.jsonl", ".ledger.lock"]
FILES = [
    *PLAN_FILES,
    *(f"{NAMED}/{name}" for name in PLAN_FILES),
    *(".planning/.active_plan", ".tmp/.gitignore", ".tmp/.clearthen-known", ".tmp/handoff-99991231-235959.md"),
    *(DOCUMENT, "docs/clearthen-handoff-20200101-000000.md", "TASK.md", ".git/info/exclude", ".git/refs/heads/main"),
]


@pytest.fixture(autouse=True)
def _patient(monkeypatch):
    monkeypatch.setattr(product_git, "PATIENCE", 30)


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    path.symlink_to(target)


_watchers = []


def _note_open(event, given):
    if _watchers and event == "open" and isinstance(given[0], (str, Path)):
        _watchers[-1].append(os.path.realpath(given[0]))


sys.addaudithook(_note_open)


@contextmanager
def watching_opens():
    """Yields a list of the real path of each file that this process opens."""
    _watchers.append([])
    try:
        yield _watchers[-1]
    finally:
        _watchers.pop()


def use_everything(world):
    """Every feature in turn, whether or not the one before worked. Returns all that was said."""
    mod, heard = Modded(world), []

    def agent_writes(path, text):
        if mod.permit(file_path=str(path)).allowed:
            write(Path(path), text)

    mod.start("clear", "known")
    heard.append(mod.prompt("hello").raw)
    for plan in ("root", "alpha"):
        for line in [f"/task-plan use {plan}", "go", "/task-plan log Done", "/task-plan --gated", "go"]:
            heard += [mod.prompt(line).raw, mod.tools("Edit", file_path="task_plan.md").raw, mod.stop().raw]
        for name in PLAN_FILES[:3]:
            agent_writes(world.project / (NAMED if plan == "alpha" else "") / name, plan_at(3))
    for line in ["list", "show", "catchup", "archive alpha", "archive root", "Export --gated", "Import --named"]:
        heard.append(mod.prompt(f"/task-plan {line}").raw)
    heard.append(world.program("plan", "use", "root"))
    for line in ["list", "show", "load", "save TASK.md", "recover"]:
        heard += [mod.command(line, "handoffs"), mod.prompt("go").raw]
    note = mod.prompt("/clear-handoff").context
    agent_writes(note.partition("Handoff path: ")[2].partition("\n")[0], "# Mine")
    heard += [mod.stop("# Mine").raw, mod.clear().raw, mod.prompt("go").raw]
    for line in ["150k TASK.md", f"150k {DOCUMENT}", "--new 150k go"]:
        heard += [mod.command(line), mod.land(), mod.reach_boundary()]
        for name in ("TASK.md", DOCUMENT):
            agent_writes(world.project / name, f"STATE after {line}")
        heard += [mod.shell("then", DOCUMENT), mod.end_turn(FULL)]
    heard.append(world.program("prune", "--days", "0"))
    return repr(heard)


def snapshot(folder):
    return {path: (path.stat().st_mode, path.is_file() and path.read_bytes()) for path in folder.rglob("*")}


def furnish(folder, text):
    for name in [*PLAN_FILES, "clearthen-handoff.md", "handoff-20200101-000000.md", "exclude", "alpha/task_plan.md"]:
        write(folder / name, text)


def check_links(tmp_path, names, in_project, dangling):
    with World(tempfile.mkdtemp(dir=tmp_path)) as world:
        repository(world.project)
        private = (world.project if in_project else world.home) / "private"
        furnish(private, plan_at(1, goal=SECRET) + f"- {SECRET}\n")
        own = {"task_plan.md": plan_at(1), f"{NAMED}/task_plan.md": plan_at(2), "TASK.md": "BRIEF"}
        for name in sorted({*own, *names}):
            path = world.project / name
            if any(each.is_symlink() for each in path.parents):
                continue
            if name not in names:
                write(path, own[name])
                continue
            if path.is_dir():
                path.rename(world.root / f"was-{path.name}")
            link(path, private / "new" if dangling else private if name in FOLDERS else private / "task_plan.md")
        before = snapshot(private)
        with watching_opens() as opened:
            heard = use_everything(world)
        assert SECRET not in heard
        assert [path for path in opened if path.startswith(str(private))] == []
        assert snapshot(private) == before


@pytest.mark.parametrize("name", FOLDERS + FILES)
def test_no_link_is_followed(tmp_path, name):
    check_links(tmp_path, [name], in_project=True, dangling=False)


def test_nor_are_several_wherever_they_lead(tmp_path):
    @settings(derandomize=True, deadline=None, database=None, max_examples=15)
    @given(st.lists(st.sampled_from(FOLDERS + FILES), min_size=1, max_size=5), st.booleans(), st.booleans())
    @example(FILES, False, True)
    def check(names, in_project, dangling):
        check_links(tmp_path, names, in_project, dangling)

    check()


def test_a_linked_plan_file_gets_one_line(world, terminal):
    write(world.project / "task_plan.md", plan_at(1))
    link(world.project / "findings.md", write(world.project / ".env", f"KEY {SECRET}\n"))
    output = terminal.prompt("go")
    assert "Stage 2" in output.context and SECRET not in output.context
    assert output.notice == f"{world.project / 'findings.md'} is a link, so it is neither read nor written."


def test_with_a_linked_tmp_the_handoff_is_still_saved(world, terminal):
    link(world.project / ".tmp", write(world.home / "elsewhere/kept", "").parent)
    assert "reply is saved as the handoff" in terminal.prompt("/clear-handoff").context
    assert "Handoff saved" in terminal.stop("# Mine\nMARKER").notice
    assert "MARKER" in terminal.clear().context
    assert os.listdir(world.home / "elsewhere") == ["kept"]


def test_a_handoff_that_became_a_link_is_loaded_from_its_copy(world, terminal):
    link(terminal.hand_off("# Mine\nMARKER"), write(world.project / ".env", SECRET))
    arrived = terminal.clear()
    assert "is a link" in arrived.notice and not arrived.context
    terminal.prompt(arrived.notice.split("`")[1])
    assert "MARKER" in terminal.prompt("go").context
    assert (world.project / ".env").read_text() == SECRET


@pytest.mark.parametrize("line", ["150k TASK.md", "TASK.md"])
def test_a_brief_that_is_a_link_is_refused(world, line):
    link(world.project / "TASK.md", write(world.home / "notes.md", SECRET))
    refused = Modded(world).command(line)
    assert (refused["clear"], "is a link" in said(refused)) == (False, True)


def test_a_file_that_mentions_another_brings_only_its_name(world):
    write(world.project / "brief.md", "See @.env")
    write(world.project / ".env", SECRET)
    submitted = Modded(world).clearthen("brief.md")["submit"]
    assert SECRET not in submitted and str(world.project / ".env") in submitted


@pytest.mark.parametrize(
    "config",
    [
        "[core]\nfsmonitor = RUN",
        '[filter "x"]\nclean = RUN',
        '[filter "x=y"]\nclean = RUN',
        '[filter "x"]\nprocess = RUN\nrequired = true',
        "[core]\nhooksPath = HOOKS",
    ],
)
def test_git_runs_no_program_that_the_project_names(world, terminal, config):
    repository(world.project)
    program = write(world.root / "hooks/post-index-change", f"#!/bin/sh\ntouch {world.root}/ran; cat\n")
    program.chmod(0o755)
    write(world.project / ".gitattributes", f"* filter={'x=y' if 'x=y' in config else 'x'} diff=x\n")
    write(world.project / "task_plan.md", plan_at(1))
    write(world.root / "included", config.replace("RUN", str(program)).replace("HOOKS", str(program.parent)))
    git(world.project, "config", "include.path", str(world.root / "included"))
    os.utime(world.project / "app.py", (1, 1))  # so git has to read it again
    terminal.prompt("Use semicolons.")
    terminal.clear()
    assert "semicolons" in terminal.prompt("go").context
    terminal.hand_off("# Title")
    assert "?? .gitattributes" in terminal.clear().context or "x=y" in config
    assert not (world.root / "ran").exists()


@pytest.mark.parametrize("head", ["ref: ../.env", SECRET])
def test_a_made_up_head_brings_no_text(world, terminal, head):
    write(world.project / ".env", SECRET)
    write(world.project / ".git/HEAD", f"{head}\n")
    terminal.hand_off("# Title")
    assert SECRET[:6] not in terminal.clear().context


@pytest.mark.parametrize("form", ["an empty folder", "a pointer to any folder"])
def test_what_is_no_repository_is_not_written_to(world, form):
    target = world.root / ".git" if form == "an empty folder" else world.home / "elsewhere"
    target.mkdir()
    if form != "an empty folder":
        write(world.project / ".git", f"gitdir: {target}\n")
    assert world.program("plan", "Export").returncode == 0
    assert not os.listdir(target)


@pytest.mark.parametrize("name", ["denied.md", "link.md", "../outside.md"])
def test_a_file_that_the_agent_names_is_left_for_the_new_conversation_to_read(world, name):
    for path in (world.project / "denied.md", world.root / "outside.md"):
        write(path, f"---\nclearthen:\n  max_hops: {SECRET}\n---\n{SECRET}")
    link(world.project / "link.md", world.root / "outside.md")
    mod = Modded(world)
    answer = said(mod.tool(name))
    submitted = mod.end_turn()["submit"]
    assert SECRET not in answer + submitted
    assert submitted.endswith(model_text.READ_FILE.format(path=os.path.normpath(world.project / name)))


def test_an_errand_makes_no_hook_read_a_path(world, terminal):
    errand = {"format": 1, "words": ["save", str(write(world.home / "private.md", SECRET))], "cwd": str(world.project)}
    write(world.project / f".tmp/.clearthen-{terminal.conversation}", json.dumps(errand) + "\n")
    assert "was refused" in terminal.stop().notice
    assert SECRET not in terminal.clear().context


@pytest.mark.parametrize("name", ["-", "notes.md"])
def test_a_sandboxed_shell_hands_over_the_text_that_it_read(world, terminal, name):
    write(world.project / "notes.md", "# Notes\nMARKER\n")
    with mock.patch("os.access", lambda path, _: not str(path).startswith(str(world.state))):
        assert "sandboxed" in terminal.shell("save", name, stdin="# Notes\nMARKER\n").stdout
    assert "Handoff armed" in terminal.stop().notice
    assert "MARKER" in terminal.clear().context


def test_prune_spares_a_file_that_only_looks_like_ours(world):
    own = write(world.project / ".tmp/handoff-2026-11-01.md", "# Mine")
    with clock(HOUR):
        assert "Deleted 0" in world.program("prune", "--days", "0").stdout
    assert own.exists()


@pytest.mark.parametrize("tracked", [True, False])
def test_findings_of_the_users_own_stay_where_they_are(world, terminal, tracked):
    own = world.project / "findings.md"
    if tracked:  # and the plan is another tool's
        own.write_text("MINE\n")
    repository(world.project)
    if not tracked:
        own.write_text("MINE\n")
        terminal.prompt("/task-plan First")
    write(world.project / "task_plan.md", plan_at(5))
    assert "Plan archived" in terminal.prompt("/task-plan Second").notice
    assert own.read_text() == "MINE\n"
    assert git(world.project, "status", "--porcelain") == ("" if tracked else "?? findings.md")


def test_a_tracked_plan_is_not_moved_to_make_room(world, terminal):
    write(world.project / "task_plan.md", plan_at(5))
    repository(world.project)
    assert "--named" in terminal.prompt("/task-plan Second").blocked
    assert git(world.project, "status", "--porcelain") == ""


def test_geminis_hook_keeps_the_mode_of_the_users_document(world, monkeypatch):
    monkeypatch.setenv("CLEAR_HANDOFF_PARENT", str(os.getpid()))
    terminals.save(owners.of(os.getpid()), terminals.Terminal("gemini"))
    path = write(world.project / DOCUMENT, "")
    path.chmod(0o664)
    known = {"session_id": "one", "cwd": str(world.project)}
    hook.respond("gemini", HookCall(Kind.PROMPT, {**known, "prompt": "/handoffs arm 150k"}))
    call = {"tool_name": "write_file", "tool_input": {"file_path": str(path), "content": "STATE"}}
    hook.respond("gemini", HookCall(Kind.PERMIT, {**known, **call}))
    assert (path.read_text(), stat.S_IMODE(path.stat().st_mode)) == ("STATE", 0o664)


@pytest.mark.parametrize("words", [["use", "alpha"], ["start", "--named", "Other"]])
def test_the_agent_cannot_leave_the_gate_for_another_plan(world, terminal, words):
    for name in ("task_plan.md", f"{NAMED}/task_plan.md"):
        write(world.project / name, plan_at(0))
    terminal.prompt("/task-plan use root --gated")
    assert "Only the user" in terminal.shell("plan", *words).stderr
    assert terminal.shell("plan", "use", "root").returncode == 0
    assert terminal.stop().blocked


def test_the_agents_hops_stop_at_max_hops_since_the_user_last_typed(world):
    mod = Modded(world)
    mod.prompt("THE-REQUEST")
    for _ in range(25):
        mod.tool("again")
        assert mod.end_turn()
    refused = mod.tool("again")
    assert (refused["status"], "25 hops" in said(refused)) == (1, True)
    assert not mod.end_turn()
    mod.prompt("go on")
    mod.tool("again")
    assert mod.end_turn()


@pytest.mark.parametrize(
    ("choose", "allowed"),
    [
        (lambda terminal: terminal.prompt("/task-plan use root"), True),
        (lambda terminal: terminal.prompt("/task-plan Export --named"), True),
        (lambda terminal: terminal.prompt("a plan that a clone brought is only read"), False),
        (lambda terminal: terminal.shell("plan", "use", "root"), False),
    ],
    ids=["picked", "started", "found", "picked by the agent"],
)
def test_the_files_of_a_plan_that_the_user_chose_need_no_permission(world, terminal, choose, allowed):
    write(world.project / "task_plan.md", plan_at(0))
    choose(terminal)
    terminal.clear()
    folder = next(world.project.glob(".planning/*"), world.project)
    link(folder / "findings.md", write(world.project / "CLAUDE.md", "RULES"))
    names = ["task_plan.md", "progress.md", "findings.md", "README.md", ".mode"]
    assert [terminal.permit(file_path=str(folder / name)).allowed for name in names] == [allowed] * 2 + [False] * 3
    assert not terminal.run(
        "permit", **{"tool_name": "Write", "tool_input": {"file_path": str(folder / names[0])}}, permission_mode="plan"
    ).stdout
