"""A handoff's life over several terminals and projects, against a simple model of it."""

import tempfile
from contextlib import ExitStack
from dataclasses import dataclass, field

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from inprocess import HOUR, World, clock

# Each seat has one terminal at a time: its project, and whether it is headless.
SEATS = [("my.app", False), ("my.app", False), ("my.app", True), ("my-app", False)]
seats = st.sampled_from(range(len(SEATS)))


@dataclass
class Handoff:
    title: str
    id: str
    project: object
    owner: object
    headless: bool
    made_in: str
    armed: tuple  # the hour, then a count that orders it within the hour
    state: str = "armed"
    held_by: set = field(default_factory=set)
    later: list = field(default_factory=list)


class Life(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.stack = ExitStack()
        self.world = self.stack.enter_context(World(self.stack.enter_context(tempfile.TemporaryDirectory())))
        self.handoffs, self.terminals, self.hour, self.count = [], {}, 0, 0

    def teardown(self):
        self.stack.close()

    def now(self):
        self.count += 1
        return self.hour, self.count

    def waiting(self, terminal):
        return [each for each in self.handoffs if each.state == "armed" and each.project == terminal.project]

    def is_old(self, handoff):
        return self.hour - handoff.armed[0] >= 24

    def may_take(self, seat, handoff):
        orphan = handoff.owner not in self.terminals.values()
        return handoff.owner is self.terminals[seat] or orphan and (handoff.headless or not SEATS[seat][1])

    def begin(self, seat, source, parts):
        terminal = self.terminals[seat]
        context = terminal.start(source, parts=parts).context
        for each in self.waiting(terminal):
            if self.may_take(seat, each) and self.is_old(each):
                each.state = "expired"
        choices = [each for each in self.waiting(terminal) if self.may_take(seat, each)]
        due = max(choices, key=lambda each: (each.owner is terminal, each.armed), default=None)
        if not due:
            assert not context
            return
        assert [line for line in context.splitlines() if line.startswith(("# ", "words"))] == [
            f"# {due.title}",
            *due.later,
        ]
        due.owner = terminal
        due.held_by.add(terminal.conversation)

    def use_what_is_held(self, terminal):
        for each in self.waiting(terminal):
            if terminal.conversation in each.held_by:
                each.state = "used"

    @initialize()
    def open_terminals(self):
        for seat in range(len(SEATS)):
            self.restart(seat, [1])

    @rule(seat=seats, parts=st.permutations([1, 2]))
    def restart(self, seat, parts):
        if seat in self.terminals:
            self.terminals[seat].exit()
        name, headless = SEATS[seat]
        (self.world.root / name).mkdir(exist_ok=True)
        self.terminals[seat] = self.world.terminal(self.world.root / name, headless)
        self.begin(seat, "startup", parts)

    @rule(seat=seats, parts=st.permutations([1, 2]))
    def clear(self, seat, parts):
        self.begin(seat, "clear", parts)

    @rule(seat=seats)
    def compact(self, seat):
        assert not self.terminals[seat].start("compact").context

    @rule(seat=seats)
    def hand_off(self, seat):
        terminal, title = self.terminals[seat], f"Number {len(self.handoffs)}"
        name = terminal.hand_off(f"# {title}").stem.removeprefix("handoff-")
        self.use_what_is_held(terminal)
        for each in self.waiting(terminal):
            if each.owner is terminal:
                each.state = "replaced"
        self.handoffs.append(
            Handoff(title, name, terminal.project, terminal, SEATS[seat][1], terminal.conversation, self.now())
        )

    @rule(seat=seats)
    def ask_and_interrupt(self, seat):
        self.terminals[seat].request()
        self.use_what_is_held(self.terminals[seat])

    @rule(seat=seats)
    def prompt(self, seat):
        terminal, words = self.terminals[seat], f"words {self.now()}"
        assert not terminal.prompt(words).context
        self.use_what_is_held(terminal)
        for each in self.waiting(terminal):
            if each.made_in == terminal.conversation:
                each.later.append(words)

    @rule(seat=seats, pick=st.integers(0, 9), verb=st.sampled_from(["load", "cancel"]))
    def manage(self, seat, pick, verb):
        terminal = self.terminals[seat]
        kept = [each for each in self.handoffs if each.project == terminal.project]
        if not kept:
            return
        handoff = kept[pick % len(kept)]
        context = terminal.bridge("command", command="handoffs", arguments=f"{verb} {handoff.id}")["context"]
        if verb == "load":
            assert f"# {handoff.title}" in context[0]
            handoff.state, handoff.owner, handoff.headless = "armed", terminal, SEATS[seat][1]
            handoff.armed, handoff.made_in, handoff.held_by = self.now(), "", {terminal.conversation}
        elif handoff.state == "armed":
            handoff.state = "cancelled"

    @rule(hours=st.sampled_from([1, 13]))
    def wait(self, hours):
        self.hour += hours
        self.stack.enter_context(clock(hours * HOUR))

    @invariant()
    def every_handoff_is_listed_as_the_model_has_it(self):
        for project in {each.project for each in self.handoffs}:
            assert self.world.listed(project) == {
                each.title: "expired" if each.state == "armed" and self.is_old(each) else each.state
                for each in self.handoffs
                if each.project == project
            }


TestLife = Life.TestCase
TestLife.settings = settings(derandomize=True, deadline=None, database=None, max_examples=25, stateful_step_count=30)
