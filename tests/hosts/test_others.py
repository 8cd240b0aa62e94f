"""Codex, Gemini CLI and pi may add, drop and retype fields too."""

import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clear_handoff import hook
from clear_handoff.hosts.protocols import HookCall, Kind
from support import plan_at

USUAL = {
    **{"source": "compact", "prompt": "/handoffs", "prompt_response": "ok", "last_assistant_message": "ok"},
    **{"tool_name": "apply_patch", "tool_input": {"file_path": "a.py", "command": "*** Add File: a.py"}},
    **{"transcript_path": "none", "agent_id": "", "tokens": 5, "images": 1, "reason": "new"},
    **{"calls": [{"name": "write", "arguments": {"path": "a.py"}}], "command": "handoffs", "attended": True},
}
junk = st.sampled_from([None, True, -1, 1.5, "", "\ud800é", [], {}, [None, 1], {"file_path": 1, "command": []}])
payloads = st.fixed_dictionaries({}, optional={name: st.just(USUAL.get(name)) | junk for name in [*USUAL, "new"]})


@pytest.mark.parametrize("kind", Kind)
@pytest.mark.parametrize("host", ["codex", "gemini", "pi"])
def test_odd_payloads_are_no_fault(world, monkeypatch, host, kind):
    monkeypatch.setenv("CLEAR_HANDOFF_PARENT", str(os.getpid()))
    (world.project / "task_plan.md").write_text(plan_at(1))

    @settings(derandomize=True, deadline=None, database=None, max_examples=25)
    @given(payloads)
    def check(payload):
        sent = {**payload, "session_id": "one", "cwd": str(world.project)}
        output, status = hook.respond(host, HookCall(kind, sent))
        assert (status, type(json.loads(output or "{}"))) == (0, dict)
        log = world.state / "errors.log"
        assert not log.exists(), log.read_text()

    check()
