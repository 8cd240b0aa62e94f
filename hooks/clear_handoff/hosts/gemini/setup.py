"""Installing into Gemini CLI, and running it headless."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Sequence

from ... import Problem, __version__, files, layout, state
from .. import COMMANDS, Step
from .store import folder

NEXT = "Start Gemini CLI, and type /clear-handoff when a conversation gets long."
NAME = "clear-handoff"
HOOKS = (  # Gemini's event, its matcher, and our kind
    ("PreCompress", "manual", "start"),  # "auto" fires before every request, whether it compresses or not
    ("BeforeAgent", "*", "prompt"),
    ("BeforeModel", "*", "request"),
    ("BeforeTool", "write_file|replace|invoke_agent", "permit"),
    ("AfterTool", "*", "tools"),
    ("AfterAgent", "*", "stop"),
)


def generate(bundle: str) -> None:
    def handler(kind: str) -> dict[str, str]:
        command = f'exec sh "${{extensionPath}}/hooks/launch.sh" {kind} gemini'
        return {"type": "command", "name": f"{NAME} {kind}", "command": command}

    hooks = {event: [{"matcher": matcher, "hooks": [handler(kind)]}] for event, matcher, kind in HOOKS}
    files.write(os.path.join(bundle, "hooks", "hooks.json"), json.dumps({"hooks": hooks}, indent=2))
    files.write(os.path.join(bundle, "gemini-extension.json"), json.dumps({"name": NAME, "version": __version__}))
    for name in COMMANDS:  # each passes its line on, and the hook adds the command's text
        description = json.dumps(layout.command(name)[0])
        toml = f'description = {description}\nprompt = "/{name} {{{{args}}}}"\n'
        files.write(os.path.join(bundle, "commands", f"{name}.toml"), toml)


def install(bundle: str, for_project: bool) -> list[Step]:
    if for_project:
        raise Problem("Gemini CLI installs extensions for all projects only. Leave out --project.")
    # For this one command. Answering the host's question instead would trust the project for good.
    trusting = {"GEMINI_CLI_TRUST_WORKSPACE": "true"}
    return [
        Step("gemini", "extensions", "uninstall", NAME, may_fail=True),
        Step("gemini", "extensions", "install", bundle, "--consent", env=trusting),
    ]


def uninstall(bundle: str, for_project: bool, last: bool) -> list[Step]:
    return install(bundle, for_project)[:1]


def check(project: str) -> str:
    return "installed" if os.path.isdir(folder("extensions", NAME)) else ""


def headless(arguments: Sequence[str], document: str) -> list[str]:
    """Headless, the model has no tool to write with unless a policy allows one."""
    policy = os.path.join(state.folder("policies"), f"{state.key(document)}.toml")
    argument = f'"file_path":{json.dumps(document, ensure_ascii=False)}'
    pattern = json.dumps(
        re.sub(r"[.*+?^${}()|\[\]\\]", r"\\\g<0>", argument), ensure_ascii=False
    )  # as JavaScript escapes
    files.write(
        policy, f'[[rule]]\ntoolName = "write_file"\nargsPattern = {pattern}\ndecision = "allow"\npriority = 1\n'
    )
    return ["gemini", *_own_policies(arguments), "--policy", policy, *arguments]


def _own_policies(arguments: Sequence[str]) -> list[str]:
    """`--policy` takes the place of the user's policies, which must go on holding."""
    if any(argument.startswith("--policy") for argument in arguments):
        return []
    for path in (folder("settings.json"), os.path.join(".gemini", "settings.json")):
        if b'"policyPaths"' in files.read(path):
            raise Problem(f"{path} sets policyPaths. Name them after `--` too, each with --policy, so that they hold.")
    return ["--policy", folder("policies")]
