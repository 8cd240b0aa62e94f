import json
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clear_handoff.history.transcripts import Transcript
from clear_handoff.hosts.table import HOSTS
from clear_handoff.system import jsonl

quick = settings(derandomize=True, max_examples=100, deadline=None, database=None)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("transcripts") / "one.jsonl"


def row(kind, content, **fields):
    return json.dumps({"type": kind, "message": {"content": content}, **fields}).encode()


def read(path, *rows):
    path.write_bytes(b"\n".join(rows))
    return [entry.text for entry in Transcript("claude", str(path)).entries()]


@quick
@given(
    st.lists(st.sampled_from([b"\n", b"a", b"\xc3\xa9", b"\r"])).map(b"".join), st.integers(1, 9), st.integers(1, 40)
)
def test_lines_come_whole_and_newest_first(path, data, chunk, reach):
    path.write_bytes(data)
    whole = data[-reach:].split(b"\n")[len(data) > reach :]
    with mock.patch.object(jsonl, "CHUNK", chunk):
        assert list(jsonl.lines(str(path), reach)) == whole[::-1]


@quick
@given(st.lists(st.tuples(st.text(min_size=1), st.binary(), st.integers(0, 40)), max_size=6))
def test_damaged_rows_cost_no_others(path, said):
    rows = [each for text, junk, cut in said for each in (row("assistant", text), junk, row("user", text)[:cut])]
    assert read(path, *rows) == [text for text, _, _ in reversed(said)]


KEYS = st.sampled_from(
    [
        "type",
        "message",
        "content",
        "text",
        "input",
        "name",
        "usage",
        "attachment",
        "origin",
        "payload",
        "role",
        "timestamp",
    ]
)
WORDS = st.sampled_from(["user", "assistant", "text", "message", "Write", "queued_command", None, 1])
VALUES = st.recursive(WORDS, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner), max_leaves=8)


@pytest.mark.parametrize("host", HOSTS)
@quick
@given(st.dictionaries(KEYS, VALUES))
def test_a_row_of_any_shape_is_read_or_skipped(host, unknown):
    entry = HOSTS[host].transcripts.entry(unknown)
    assert entry is None or all(isinstance(each, str) for each in (entry.text, entry.at, entry.cwd, *entry.files))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (row("user", [{"type": "text", "text": "<system-reminder>a"}, {"type": "text", "text": "b"}]), ["b"]),
        (row("attachment", "", attachment={"type": "queued_command", "prompt": "wait"}), ["wait"]),
        (row("user", "<command-message><command-name>/a</command-name><command-args>b</command-args>"), ["/a b"]),
        (row("user", "<command-name>/clear</command-name>"), []),
        (row("user", "<bash-stdout>a"), []),
        (row("user", "<task-notification>a"), []),
        (row("user", "a", isCompactSummary=True), []),
        (row("assistant", "a", isSidechain=True), []),
        (row("assistant", [{"type": "thinking", "thinking": "a"}]), [""]),
    ],
)
def test_only_words_that_were_said_are_read(path, line, words):
    assert read(path, line) == words


def test_a_huge_transcript_is_read_from_its_end(path):
    with open(path, "wb") as file:
        file.write(row("user", "first") + b"\n")
        file.seek(200 * 2**20)
        file.write(b"\n" + row("user", "last"))
    assert [entry.text for entry in Transcript("claude", str(path)).entries()] == ["last"]
    assert Transcript("claude", str(path)).first_prompt() == "first"
