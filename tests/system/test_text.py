"""The readers of markdown and of JSON."""

import json
import os
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clear_handoff import Problem
from clear_handoff.core import state
from clear_handoff.system import fields, text
from clear_handoff.system.markdown import split_frontmatter, title_of

seeded = settings(derandomize=True, deadline=None, database=None)
any_text = st.text(st.characters() | st.characters(categories=["Cs", "Cc"]) | st.just("\n"))
markdown = st.lists(
    st.sampled_from(["---", "...", "", "a: 1", "title:", "Goal: x", "# ", "# T", "```", "  - b", ":", "'': x"])
    | st.text(max_size=8)
).map("\n".join)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)
records = st.dictionaries(st.text(), values, max_size=4)


@pytest.mark.parametrize(
    ("markdown", "title"),
    [
        ("intro\n# Title\n# Second", "Title"),
        ("## Goal\nShip it", "Goal"),
        ("Title\n=====", "Title"),
        ("<summary>\nMoving the queue.\n</summary>", "Moving the queue."),
        ('<!-- draft -->\n<handoff by="me">Moving a < b</handoff>', "Moving a < b"),
        ("Fix the <div> in List<T>", "Fix the <div> in List<T>"),
        ("---\ntitle: 'From the top'\n---\nprose", "From the top"),
        ("---\ntitle:\n# a comment\n---\nprose", "prose"),
        ("---\nGoal: ship it\n---\nprose", "Goal: ship it"),
        ("````\n```\n# inner\n```\n````\n~~~\n# other\n~~~\n# Real", "Real"),
        ("```\n# only code", "Untitled"),
        ("# " + " " * 400 + "x" * 200, "x" * 79 + "…"),
    ],
)
def test_titles(markdown, title):
    assert title_of(markdown) == title


def test_a_pipe_is_refused_and_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(Problem, match="not a regular file"):
        text.read_text(str(tmp_path / "pipe"))


@pytest.mark.parametrize(
    ("seconds", "said"), [(-9e9, "just now"), (60, "1 minute ago"), (7200, "2 hours ago"), (9e7, "1,041 days ago")]
)
def test_ages(seconds, said):
    assert text.age(seconds) == said


@seeded
@given(markdown)
def test_any_markdown_has_a_title_and_loses_only_its_frontmatter(source):
    frontmatter, body = split_frontmatter(source)
    assert 0 < len(title_of(source)) <= 80
    assert source.endswith(body)
    if frontmatter:
        assert source[: len(source) - len(body)].replace(frontmatter, "", 1).split() in (["---"] * 2, ["---", "..."])
    else:
        assert body == source


@seeded
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")), st.sampled_from(["\r\n", "\r"]))
def test_a_bom_and_line_ends_are_read_away(clean, end):
    assert text.decode(clean.replace("\n", end).encode("utf-8-sig"), "file") == clean


@seeded
@given(any_text, st.integers(0, 30))
def test_splitting_loses_nothing_and_only_a_single_line_overflows(source, room):
    parts = text.split_lines(source, room)
    assert "\n".join(parts) == source
    assert all(text.width(part) <= room or "\n" not in part for part in parts)
    assert text.width(source) == sum(2 if letter > "\uffff" else 1 for letter in source)


@seeded
@given(any_text, st.integers(1, 30))
def test_one_line_is_short_and_inert(source, limit):
    line = text.one_line(source, limit)
    assert len(line) <= limit
    assert not {unicodedata.category(letter) for letter in line} & {"Cc", "Cs", "Zl", "Zp"}


@seeded
@given(any_text.filter(bool))
def test_any_id_makes_a_plain_file_name(name):
    assert state.safe_name(name).replace("-", "").replace("_", "").encode("ascii").isalnum()


@seeded
@given(records, st.booleans(), st.sampled_from(["utf-8", "utf-8-sig"]))
def test_json_is_read_however_it_was_written(record, escaped, encoding):
    assert fields.parse(json.dumps(record, ensure_ascii=escaped, indent=1).encode(encoding)) == record


@seeded
@given(records, st.data())
def test_json_that_is_cut_short_is_refused(record, data):
    whole = json.dumps(record).encode()
    with pytest.raises(ValueError):
        fields.parse(whole[: data.draw(st.integers(0, len(whole) - 1))])


@seeded
@given(values)
def test_a_field_of_any_type_is_read_as_the_type_asked_for(value):
    readers = (fields.string, fields.number, fields.child, fields.children)
    assert [type(read({"key": value}, "key")) for read in readers] == [str, int, dict, list]
