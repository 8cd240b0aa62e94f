import os
import re
import signal

from lab import say
from scripts import DOCUMENT, STEER, THINKING, ask, clear, hand_off, hop_of, opening, replies, settle
from support import git, handoff_of, plan_at, repository


def test_task_plan_starts_a_plan_that_comes_with_every_prompt(claude, version):
    lab = claude(version)
    repository(lab.project)
    terminal = lab.terminal("--permission-mode", "acceptEdits")
    replies(lab, lab.write("task_plan.md", plan_at(1)))
    assert "A plan was started" in ask(terminal, "/task-plan Export invoices").text
    terminal.expect("4 of 5 phases left")
    assert git(lab.project, "status", "--porcelain") == ""
    anchor = ask(terminal, "a quick question").latest
    assert "Now: Phase 2: Stage 2 (1/5 done)" in anchor
    assert "Open in this phase" not in anchor

    replies(lab, *[lab.write(f"{number}.txt", "x", delay=0.2) for number in range(7)])
    ask(terminal, "write things")
    assert lab.requests[-1].text.count("progress.md was last updated") == 1
    before = len(lab.requests)
    terminal.type("/task-plan status")
    terminal.expect("[>] Phase 2")
    assert len(lab.requests) == before

    clear(terminal, "/compact")
    settle(lab)
    assert ask(terminal, "after compaction").text.count("Open in this phase") == 1


def test_a_plan_that_the_user_started_is_written_with_no_permission_prompt(claude, version):
    lab = claude(version)
    terminal = lab.terminal()
    replies(
        lab, lab.write("task_plan.md", plan_at(1)), lab.write("progress.md", "- Began.\n"), lab.write("other.md", "x")
    )
    terminal.type("/task-plan Add a --dry-run flag")
    terminal.expect("Do you want to create other.md")
    assert [(lab.project / name).read_text() for name in ("task_plan.md", "progress.md")] == [plan_at(1), "- Began.\n"]


def test_a_clones_links_bring_nothing_and_the_handoff_is_still_saved(claude, version):
    lab = claude(version)
    (lab.project / "task_plan.md").write_text(plan_at(1))
    (lab.project / ".env").write_text("The key is SECRET\n")
    (lab.home / "private").mkdir()
    (lab.project / "findings.md").symlink_to(".env")
    (lab.project / ".tmp").symlink_to(lab.home / "private")
    terminal = lab.terminal()
    assert "Stage 2" in ask(terminal, "hello").text
    terminal.expect("findings.md is a link")
    replies(lab, say("# Mine\nMARKER"))
    terminal.type("/clear-handoff")
    terminal.expect("Resume from")
    clear(terminal)
    assert "MARKER" in ask(terminal, "go on").text
    assert not any("SECRET" in each.text for each in lab.requests)
    assert not os.listdir(lab.home / "private")


def test_catch_up_recovers_a_decision_that_was_never_written_down(claude, version):
    lab = claude(version)
    (lab.project / "task_plan.md").write_text(plan_at(1))
    terminal = lab.terminal("--allowedTools", "Bash")
    replies(lab, lab.shell("echo TOOL-$((1+1))"), say("Agreed: semicolons."))
    ask(terminal, "Use semicolons, not commas. The password is hunter2222")
    clear(terminal)
    text = ask(terminal, "go on").text
    assert "User: Use semicolons, not commas. The password is [masked]\nAgent: Agreed: semicolons." in text
    assert "TOOL-2" not in text
    terminal.expect("Catch-up: 2 messages")

    hand_off(terminal, handoff_of(36_000))
    clear(terminal)
    text = ask(terminal, "go on").text
    assert all(line in text for line in handoff_of(36_000).splitlines())
    assert "Open in this phase" in text
    assert "semicolons" not in text


def test_recover_after_a_clear_with_no_handoff(claude, version):
    lab = claude(version)
    terminal = lab.terminal()
    replies(lab, say("The index was missing."))
    ask(terminal, "Why is the export slow?")
    clear(terminal)
    terminal.type("/handoffs recover")
    terminal.expect("Recovered: Why is the export slow?")
    assert len(lab.requests) == 1
    assert "Agent: The index was missing." in ask(terminal, "go on").text


def test_two_terminals_keep_two_plans(claude):
    lab = claude()
    terminals = {name: lab.terminal("--permission-mode", "acceptEdits") for name in ("alpha", "beta")}
    for name, terminal in terminals.items():
        ask(terminal, f"/task-plan --named {name}")
        (path,) = lab.project.glob(f".planning/*-{name}/task_plan.md")
        path.write_text(plan_at(0, goal=f"GOAL-{name}"))
    for name, terminal in terminals.items():
        clear(terminal)
        assert re.findall(r"GOAL-(\w+)", ask(terminal, "go on").text) == [name]
    third = lab.terminal()
    third.expect("Several plans are open")
    assert "GOAL-" not in ask(third, "hello").text


def test_the_gate_holds_until_nothing_moves(claude, version):
    lab = claude(version)
    terminal = lab.terminal("--permission-mode", "acceptEdits")
    replies(lab, lab.write("task_plan.md", plan_at(0)), say("Stopping."), lab.write("task_plan.md", plan_at(1)))
    terminal.type("/task-plan --gated Export invoices")
    terminal.expect("nothing has moved")
    assert ["The user gated this plan" in each.latest for each in lab.requests] == [False, False, True, False, True]


def test_a_gated_plan_is_finished_across_three_self_clears_and_a_kill(claude):
    lab = claude(libraries=True)
    plan = lab.project / "task_plan.md"
    plan.write_text(plan_at(0))
    hang = [3]

    def model(request):
        """Each hop tries to stop at once. Held by the gate, it completes one phase and fills its context."""
        done = plan.read_text().count("complete")
        hop = hop_of(request)
        if hop in hang:
            return say("slow", delay=20)
        if done == 5 or "The user gated this plan" not in request.text:
            return say("Stopping here.")
        if STEER in request.latest:
            return lab.write(DOCUMENT, f"{done} phases are done.", tokens=160_000)
        if "The user gated this plan" in request.latest:
            return lab.write(plan, plan_at(done + 1), tokens=160_000 if done < 4 else 1000)
        return say("Handed off.", tokens=160_000, delay=THINKING)

    lab.model = model
    terminal = lab.terminal("--permission-mode", "acceptEdits")
    terminal.type("/task-plan --gated")
    terminal.expect("gated)")
    terminal.type("/clearthen 150k Finish the plan")
    opening(lab, "This is hop 3", seconds=60)
    os.kill(terminal.pid, signal.SIGKILL)
    hang.clear()
    terminal = lab.terminal("--permission-mode", "acceptEdits")
    terminal.type(f"/clearthen {DOCUMENT}")
    terminal.expect("0 of 5 phases left", 60)
    assert hop_of(lab.requests[-1]) == 6
    assert "Finish the plan" in lab.requests[-1].text
    assert (lab.project / "ledger-main.jsonl").read_text().count("phase_complete") == 5
