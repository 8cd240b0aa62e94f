"""What a host tells the features, and what they answer. Neither names a host's own fields."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .jsontext import Record
    from .standing import Answer

UNLIMITED = 10**9


class Event:
    kind = ""  # a key of dispatch.HANDLERS
    name = ""  # the host's own name for it
    host = ""  # "" in the user's own shell
    project = ""  # a real path
    cwd = ""  # where relative paths start, if not in the project
    conversation = ""
    owner = ""  # the terminal; "" where the host cannot name it
    attended = True  # False in a headless run
    driven = False  # started by `clear-handoff run`, which is then the owner
    transcript = ""
    plan_mode = False
    subagent = False
    by_agent = False  # a command that the agent gave, not the user

    source = ""  # start, or a prompt that stands in for it: startup, clear, resume, compact or fork
    part = 1  # start: which of the numbered hooks this is
    prompt = ""
    typed = True  # prompt: False for a notification or a hook's own continuation
    command = ""  # prompt, command: one of ours, with `arguments`
    arguments = ""
    answer = ""  # command: the user's choice after `Result.question`
    attachments: Sequence[str] = ()  # prompt: saved copies of pasted images
    behind: Sequence[str] = ()  # command: what the user typed while it was queued
    request = ""  # the conversation's first prompt, where the transcript cannot tell
    busy = False  # command: a turn is under way
    writes: Sequence[str] = ()  # permit, tools: files that the calls write
    content = ""  # permit: the whole of what is written, where the hook has to write it
    inputs = ""  # tools: the calls' arguments, as text
    reply = ""  # stop: the agent's last message
    tasks: Sequence[Record] = ()  # stop: what still runs in the background
    interrupted = False  # idle: the turn did not end normally
    tokens = 0  # 0 where the transcript has to tell
    window = 0  # 0 where unknown
    compacts_at = 0

    # What the host can do at this event.
    room = UNLIMITED  # text that one hook can give the model
    parts = 1  # hooks that carry text; 0 where the host drops it
    has_command_text = True  # it sends the text in `commands/` itself
    can_write = True  # the model can write a file
    silent = False  # notices do not reach the user
    bridged = False  # a bridge reports the turn's steps and its end
    clears = False  # it can clear and submit with no key
    wakes = False  # a hop's prompt is submitted for the user after the clear
    aborts = False
    asks = False
    has_tool = False

    @property
    def fresh(self) -> bool:
        """Whether a conversation begins here, knowing nothing."""
        return self.source in ("startup", "clear")

    @property
    def for_user(self) -> bool:
        """Whether this is the user's own work, in a terminal or through `run`, and not some other tool's script."""
        return self.attended or self.driven

    @property
    def terminal(self) -> str:
        """What a terminal's own choices are kept under."""
        return self.owner or self.conversation


class Result:
    def __init__(self) -> None:
        self.context: list[str] = []  # for the model
        self.notices: list[str] = []  # for the user
        self.answered = False  # the command is done, and its prompt goes no further
        self.status = 0  # a command's exit status
        self.data: Record = {}  # a command's answer, for --json
        self.arrived: Record = {}  # the hop that this conversation has just taken
        self.block = ""  # why the turn goes on
        self.allow = False
        self.deny = ""
        self.end_turn = False  # cleanly, with no further request
        self.abort = False  # end the turn, then `submit`
        self.clear = False  # clear, then send a `wake` event
        self.hopping = False  # a hop waits for the clear
        self.command = ""  # a slash command to run, before `submit`
        self.submit = ""
        self.as_user = False
        self.kept_as = ""  # the id under which `submit` can be had again
        self.title = ""
        self.footer = ""
        self.watch = False  # report each step of the turn
        self.standing: Answer | None = None  # what to say at the next such event, if nothing else is going on
        self.question = ""
        self.choices: Sequence[str] = ()
