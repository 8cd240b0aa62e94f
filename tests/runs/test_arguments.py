import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clear_handoff import Problem
from clear_handoff.runs.arguments import amount, parse

WORDS = st.sampled_from(["--new", "--", "150k", "60%", "404", "150,000", "1.5", "150.000", "a.md", " ", "\n", "²", "٣"])
LINES = st.lists(WORDS | st.text(max_size=6), max_size=6).map(" ".join)


@pytest.mark.parametrize(
    ("line", "new", "boundary", "text"),
    [
        ("", False, "", ""),
        ("go on", False, "", "go on"),
        ("150000 go", False, "150000", "go"),
        ("10000 go", False, "10000", "go"),
        ("150K\ngo\n\n  on", False, "150K", "go\n\n  on"),
        ("150,000\u00a0go", False, "150,000", "go"),
        ("60% my brief.md", False, "60%", "my brief.md"),
        ("--new 150k go", True, "150k", "go"),
        ("150k --NEW go", True, "150k", "go"),
        ("150k 200k rows are slow", False, "150k", "200k rows are slow"),
        ("-- 150k rows are slow", False, "", "150k rows are slow"),
        ("150k -- --new is broken", False, "150k", "--new is broken"),
        ("go -- --new 150k", False, "", "go -- --new 150k"),
        ("--newer flags", False, "", "--newer flags"),
        ("-150000 is negative", False, "", "-150000 is negative"),
        ("192.168.100.200 is down", False, "", "192.168.100.200 is down"),
        ("1e6 rows", False, "", "1e6 rows"),
        ("150k", False, "150k", ""),
    ],
)
def test_the_grammar(line, new, boundary, text):
    arguments = parse(line)
    assert (arguments.new, arguments.boundary, arguments.text, arguments.note) == (new, boundary, text, "")


@pytest.mark.parametrize("line", ["404 page is broken", "9999 bottles", "5k run", "1,000 rows"])
def test_a_small_number_is_part_of_the_prompt_and_the_user_is_told(line):
    arguments = parse(line)
    assert (arguments.boundary, arguments.text) == ("", line)
    assert "read as part of the prompt" in arguments.note


def test_a_dot_between_thousands_is_not_guessed_at():
    with pytest.raises(Problem, match="Write 150000"):
        parse("150.000 go")


@pytest.mark.parametrize("word", ["", "k", "%", ".5k", "1.k", "15,00", ",150", "nan", "inf", "²", "9" * 5000])
def test_what_is_no_amount(word):
    assert amount(word) is None


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(LINES)
def test_the_prompt_is_the_end_of_the_line_less_only_the_options(line):
    assert parse(f"-- {line}").text == line.strip()
    try:
        arguments = parse(line)
    except Problem as problem:
        assert "`--`" in str(problem)
        return
    assert line.strip().endswith(arguments.text)
    dropped = line.strip().removesuffix(arguments.text).lower().split()
    assert len(dropped) <= 3
    assert set(dropped) <= {"--new", "--", arguments.boundary.lower()}
