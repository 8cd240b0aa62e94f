import pytest


def talk(terminal, subject):
    terminal.prompt(f"Why is {subject} slow? password: swordfish")
    terminal.record("user", [{"type": "tool_result", "tool_use_id": "a", "content": "OUTPUT"}])
    terminal.stop(f"The {subject} index was missing.")


@pytest.mark.parametrize("how", ["clear", "two clears", "crash"])
def test_recover_loads_the_conversation_that_was_lost(world, terminal, how):
    talk(terminal, "export")
    busy = world.terminal()
    busy.start()
    talk(busy, "import")
    if how == "crash":
        terminal.exit()
        terminal = world.terminal()
    starts = [terminal.start("startup" if how == "crash" else "clear") for _ in range(2 if how == "two clears" else 1)]
    assert not any(start.raw for start in starts)
    assert "Recovered: Why is export slow?" in terminal.prompt("/handoffs recover").blocked
    context = terminal.prompt("go on").context
    assert "password: [masked]\nAgent: The export index was missing." in context
    assert not any(word in context for word in ("swordfish", "OUTPUT", "import"))
    assert not terminal.prompt("next").raw


def test_a_long_conversation_keeps_its_first_request_and_fits_one_hook(terminal):
    terminal.record("user", "FIRST " + "word " * 2000)
    for number in range(200):
        terminal.record("user", f"request {number} " + "😀 " * 100)
    terminal.clear()
    terminal.prompt("/handoffs recover")
    context = terminal.prompt("go on").context
    assert "first request: FIRST" in context and "request 199" in context and "only the opening" not in context


def test_recover_from_a_shell(world, terminal):
    assert "No earlier conversation" in world.program("recover").stderr
    talk(terminal, "export")
    terminal.exit()
    assert "The export index was missing." in world.program("recover", "--print").stdout
    assert not world.terminal().start().raw
