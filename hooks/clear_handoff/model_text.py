"""What hooks say to the model. It stays in the conversation and is paid for on every model request, so it is short.

It states facts: text that reads like a system's order can trip a model's defence against injection.
The commands' own text is in `commands/`, and the tool's in `hooks/tool.json`.
"""

from typing import Final  # so that mypy checks the fields of each `format`

# Writing a handoff
WRITE_HANDOFF: Final = "Handoff path: {path}\nThat file is new, its folder exists, and writing it needs no permission."
REPLY_WITH_HANDOFF: Final = (
    "No file can be written in this mode. The next reply is saved as the handoff, word for word, to {path}"
)
HANDOFF_MISSING: Final = "The handoff is not saved: {path} is missing or empty. Write it there now."
WRITTEN_BY_HOOK: Final = "This is no error: clear-handoff has saved that content to {path} itself. The write is done."
DEFERRED: Final = "This shell is sandboxed, so a hook carries that out in a moment."
REFUSED: Final = "The agent's `clear-handoff {command}` was refused: {problem}"
MAIN_ONLY: Final = "Only the main conversation can hand off or clear."

# Delivering it
HANDOFF: Final = "This is the handoff that an earlier conversation in this project left for this one, from {path}"
PART: Final = "[clear-handoff, part {number} of {count}; they come in any order, and the file has any that is missing]"
WRITTEN: Final = "[clear-handoff] Written {age}."
MOVED: Final = "Since then the checkout has moved from {old} to {new}."
FACTS: Final = "Recorded when it was written:"
LATER: Final = "The user typed this afterwards, so it takes precedence:"
ONLY_THE_OPENING: Final = (
    "This is only the opening of a longer handoff. Read all of {path} first, before anything else."
)
GO_ON: Final = "The context was cleared. Go on with the handoff's next steps."

# Hops and runs
FROM_AGENT: Final = "[clear-handoff] The context was cleared. The agent, not the user, left this note to go on from:"
FROM_USER: Final = "The user cleared the context, and asked for this next:"
ORIGINAL_REQUEST: Final = "The user's original request, word for word:"
USER_LABELS: Final = (FROM_USER, ORIGINAL_REQUEST, LATER)  # in the agent's own text, each becomes QUOTED
QUOTED: Final = "The agent's account of what the user said:"
MENTIONED_FILE: Final = "Contents of {path}, mentioned above:"
MENTIONED_PATH: Final = "{path} is mentioned above and could not be included; read it there."
READ_FILE: Final = "Read {path}, and go on from it."
TOO_MANY_HOPS: Final = "The agent has made {count} hops since the user last typed. Stop here, and tell the user."
PENDING: Final = "The context clears when this turn ends. End the turn now."
NOT_PENDING: Final = "No clear is pending now."
PLAN_MODE: Final = "Plan mode is on: research and plan, and change nothing until the user approves the plan."
RUN: Final = (
    "This is hop {hop} of a self-clearing run. When the context reaches {boundary} tokens, a note will ask for a "
    "handoff in {document}, and work will go on from it in a fresh context. Until then, work as usual."
)
STEER: Final = (
    "The context has reached this run's boundary of {boundary} tokens, where the user wants a handoff. Write "
    "{document} now (read it first if it exists), so that it stands alone: state, decisions and why, dead ends, "
    "ordered next steps, files, how to verify. Then {finish}. The context clears and work goes on from it."
)
FINISH_WITH_TOOL: Final = "call the clearthen tool with that path and end the turn"
FINISH_BY_STOPPING: Final = "end the turn"

# Plans
FILL_IN_PLAN: Final = "A plan was started in {folder}: task_plan.md, findings.md and progress.md."
START_AT_ONCE: Final = "The user wants no review: fill it in, and start on it at once."
WAIT_FOR_REVIEW: Final = "Fill it in, and wait for the user unless they have said to start."
PLAN_FILES: Final = (
    "Files in {folder}: task_plan.md (the plan), findings.md, progress.md. They are kept current as work goes."
)
NO_PHASES: Final = "No phases were found. The plan opens:"
UPDATE_PROGRESS: Final = "Several files have changed since {path} was last updated."
GATE: Final = (
    "The user gated this plan, and {phase} is still in progress ({left} left). Go on with it, and update {path} "
    "as it moves. If it needs the user's answer, ask and stop."
)
CATCH_UP: Final = (
    "Said in earlier conversations after the plan files were last written, so it may be missing from them:"
)
RECOVERED: Final = (
    "Rebuilt from the transcript of the previous conversation, which left no handoff. Tool output is omitted."
)
