import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clear_handoff.core.records import RunSettings
from clear_handoff.runs import rules
from clear_handoff.runs.records import Progress
from clear_handoff.runs.rules import Action, Asked, Moment, Sight

STEER, INSIST, GIVE_UP, HOP, NO_ROOM, UNCHANGED, LAST_HOP = Action
MOVES = ["low", "full", "prompt", "read", "write", "edit", "touch", "blank", "text", "document", "end"]
FINAL = (HOP, LAST_HOP, NO_ROOM, UNCHANGED)
MOMENTS = {"prompt": Moment.PROMPT, "edit": Moment.PROMPT, "end": Moment.END, "grown": Moment.END}


def play(moves, late=False, **given):
    """Yield each move with its action.

    `edit` is the user's, before a prompt; `touch` writes the same words; `grown` is full by the last reply of a turn.
    """
    run, progress = RunSettings(boundary=100, **given), Progress(opened_with="old", checksum="old", written=1.0)
    tokens, checksum, written, asked = 0, "old", 1.0, None
    for move in moves:
        moment = MOMENTS.get(move, Moment.STEP)
        tokens = {"low": 99, "full": 100, "grown": 100}.get(move, tokens)
        if move in ("write", "edit", "touch", "blank"):
            written += 1
            checksum = {"touch": checksum, "blank": ""}.get(move, f"new {written}")
        asked = {"text": Asked.TEXT, "document": Asked.DOCUMENT}.get(move, asked)
        at_document = move in ("read", "write", "touch", "blank")
        sight = Sight(moment, tokens, tokens, checksum, written, at_document, asked, late and moment is Moment.STEP)
        progress, action = rules.step(run, progress, sight)
        yield move, action
        if action in FINAL:
            return


@pytest.mark.parametrize(
    ("moves", "given", "actions"),
    [
        ("low low end", {}, {}),
        ("low write end", {}, {}),
        ("full", {}, {0: NO_ROOM}),
        ("low grown prompt", {}, {2: STEER}),
        ("low full write end", {}, {1: STEER, 3: HOP}),
        ("low full read write document end", {}, {1: STEER, 5: HOP}),
        ("low full document write full full full end", {}, {1: STEER, 7: HOP}),
        ("low write document end", {}, {3: HOP}),
        ("low text full end", {}, {3: HOP}),
        ("low full text end", {}, {1: STEER, 3: INSIST}),
        ("low full text full full", {}, {1: STEER, 4: INSIST}),
        ("low write low full end", {}, {3: STEER, 4: INSIST}),
        ("low grown edit end", {}, {2: STEER, 3: INSIST}),
        ("low full blank end", {}, {1: STEER, 3: INSIST}),
        ("low full touch end", {}, {1: STEER, 3: UNCHANGED}),
        ("low document end", {}, {2: UNCHANGED}),
        ("low" + " full" * 14, {}, {1: STEER, 4: INSIST, 7: INSIST, 10: GIVE_UP}),
        ("low full end end end end write end", {}, {1: STEER, 2: INSIST, 3: INSIST, 4: GIVE_UP, 7: HOP}),
        ("low full read write end", {"turn_budget": 1}, {1: STEER, 4: HOP}),
        ("low full" + " read" * 6, {}, {1: STEER, 7: INSIST}),
        ("low full write end", {"hop": 24}, {1: STEER, 3: HOP}),
        ("low full write end", {"hop": 25}, {1: STEER, 3: LAST_HOP}),
        ("low" + " full" * 11, {"late": True}, {1: STEER, 5: INSIST, 8: INSIST, 11: GIVE_UP}),
        ("low full end prompt end", {"late": True}, {1: STEER, 4: INSIST}),
        ("low full full end", {"late": True}, {1: STEER, 3: INSIST}),
        ("low full write end", {"late": True}, {1: STEER, 3: HOP}),
    ],
)
def test_what_each_move_brings(moves, given, actions):
    assert {at: action for at, (_, action) in enumerate(play(moves.split(), **given)) if action} == actions


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(st.lists(st.sampled_from([*MOVES, "full", "full"]), min_size=4, max_size=30), st.integers(1, 3), st.booleans())
def test_the_invariants(moves, turn_budget, late):
    actions, written_since_steer, has_text = [], False, True
    for move, action in play(["low", "full", *moves], late, turn_budget=turn_budget):
        actions.append(action)
        written_since_steer |= move in ("write", "edit")
        has_text = move in ("write", "edit") or (has_text and move != "blank")
        if action == HOP:
            assert move == "end" and written_since_steer and has_text
        if move in ("write", "touch", "blank"):
            assert not action
    assert actions.count(STEER) == 1
    assert actions.count(INSIST) <= 2
    assert actions.count(GIVE_UP) <= 1
