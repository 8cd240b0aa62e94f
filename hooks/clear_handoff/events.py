"""What a host tells the features: one immutable type for each event. None of them names a host's own fields."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple, Union

UNLIMITED = 10**9


class Abilities(NamedTuple):
    """What the host can do at this event. Features ask this, and never which host it is."""

    room: int = UNLIMITED  # text that one hook can give the model
    parts: int = 1  # hooks that carry text; 0 where the host drops it
    waits: bool = True  # for this hook; one in the background has its notices dropped
    write_files: bool = True  # the model has a tool for it
    approve_writes: bool = True  # if not, the hook makes a write that it allows, and the call shows as blocked
    send_command_text: bool = True  # the host sends the text in `commands/` itself
    run_commands: bool = False  # an answer can carry context, and a command for the model comes again as a prompt
    report_steps: bool = False  # with `Step` events, so `Tools` events need not watch the boundary
    steer_at_once: bool = True  # what is said at a step goes with the very next model request
    state_plan_mode: bool = True  # in the first model request after a hop
    clear: bool = False  # and submit, with no key
    clear_at_stop: bool = False  # the answer to `Stop` does both, and `Landed` follows
    wake: bool = False  # a hop's prompt is submitted for the user after the clear
    abort: bool = False
    ask: bool = False
    offer_tool: bool = False
    draw_footer: bool = False


class Session(NamedTuple):
    """Who is speaking, and from where."""

    project: str  # a real path
    host: str = ""  # "" in the user's own shell
    cwd: str = ""  # where relative paths start, if not in the project
    conversation: str = ""
    owner: str = ""  # the terminal; "" where the host cannot name it
    attended: bool = True  # False in a headless run
    driven: bool = False  # started by `clear-handoff run`, which is then the owner
    by_agent: bool = False  # a command that the agent gave, not the user
    subagent: bool = False
    in_shell: bool = False  # this is the program, not a hook
    plan_mode: bool = False
    transcript: str = ""
    first_prompt: str = ""  # where the transcript cannot tell
    tokens: int = 0  # 0 where the transcript has to tell
    window: int = 0  # 0 where unknown
    compacts_at: int = 0
    can: Abilities = Abilities()

    @property
    def for_user(self) -> bool:
        """Whether this is the user's own work, in a terminal or through `run`, and not some other tool's script."""
        return self.attended or self.driven

    @property
    def terminal(self) -> str:
        """What a terminal's own choices are kept under."""
        return self.owner or self.conversation


class Source(Enum):
    """Why a conversation starts."""

    STARTUP = "startup"
    CLEAR = "clear"
    RESUME = "resume"
    COMPACT = "compact"
    FORK = "fork"
    UNKNOWN = ""

    @property
    def is_fresh(self) -> bool:
        """Whether it begins knowing nothing."""
        return self in (Source.STARTUP, Source.CLEAR)


class CommandName(Enum):
    CLEAR_HANDOFF = "clear-handoff"
    HANDOFFS = "handoffs"
    CLEARTHEN = "clearthen"
    CLEAR_THEN = "clear-then"
    TASK_PLAN = "task-plan"

    @property
    def clears(self) -> bool:
        return self in (CommandName.CLEARTHEN, CommandName.CLEAR_THEN)


class Command(NamedTuple):
    """One of our slash commands."""

    name: CommandName
    arguments: str = ""
    choice: str = ""  # the user's, after a `Question`
    attachments: tuple[str, ...] = ()
    behind: tuple[str, ...] = ()  # what the user typed while it was queued
    in_turn: bool = False


class Calls(NamedTuple):
    """One or more tool calls."""

    writes: tuple[str, ...] = ()  # the files that they write
    inputs: str = ""  # their paths and shell commands, as text


class Task(NamedTuple):
    """Something that goes on after the turn."""

    id: str
    kind: str
    description: str
    is_running: bool  # not so for one that is only scheduled


class Start(NamedTuple):
    """A conversation starts, resumes or has been compacted."""

    session: Session
    source: Source
    part: int = 1  # which of the numbered hooks this is
    inferred: bool = False  # from a first prompt; the host may or may not have reported it too


class Prompt(NamedTuple):
    """A prompt is about to go to the model."""

    session: Session
    text: str
    typed: bool = True  # False for a notification or a hook's own continuation
    command: Command | None = None
    attachments: tuple[str, ...] = ()  # saved copies of pasted images


class Invoke(NamedTuple):
    """A bridge hands over a command, the user's or the agent's."""

    session: Session
    command: Command


class Permit(NamedTuple):
    """A tool call is about to run."""

    session: Session
    calls: Calls
    command: Command | None = None  # if the agent is calling one of ours


class Wrote(NamedTuple):
    """A file that may be the handoff has been written, and the turn can still be ended."""

    session: Session
    calls: Calls


class Tools(NamedTuple):
    """Tool calls have run."""

    session: Session
    calls: Calls


class Step(NamedTuple):
    """In an armed run, the tool calls of one model request have all run."""

    session: Session
    calls: Calls


class Lookout(NamedTuple):
    """A background hook is free to follow the turn."""

    session: Session


class Sending(NamedTuple):
    """A model request is about to go out, and can be answered in the model's place."""

    session: Session


class Stop(NamedTuple):
    """The agent ends its turn."""

    session: Session
    reply: str = ""
    tasks: tuple[Task, ...] = ()


class Idle(NamedTuple):
    """The turn is over, and nothing is queued."""

    session: Session
    interrupted: bool = False


class Overtaken(NamedTuple):
    """A queued message is starting a turn just ahead of a clear."""

    session: Session
    text: str
    typed: bool


class Wake(NamedTuple):
    """The context has been cleared, and a prompt can be submitted."""

    session: Session


class Landed(NamedTuple):
    """The prompt that the answer to `Stop` submitted has arrived, in a cleared context."""

    session: Session
    text: str


class Failed(NamedTuple):
    """A bridge could not clear, or could not submit."""

    session: Session
    cause: str
    sentinel_id: str = ""  # "" if it failed before the clear


class Crowded(NamedTuple):
    """The host will soon compact."""

    session: Session


class Refresh(NamedTuple):
    """A bridge asks only for its footer."""

    session: Session


RunEvent = Union[Step, Lookout, Sending, Idle, Overtaken, Wake, Failed, Crowded]  # only hops and runs hear these
Event = Union[Start, Prompt, Invoke, Permit, Wrote, Tools, Stop, Landed, Refresh, RunEvent]
