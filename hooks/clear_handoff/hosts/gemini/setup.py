"""Installing into Gemini CLI, and running it headless."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Sequence

from ... import Problem, __version__
from ...core import state
from ...events import CommandName
from ...plugin import layout
from ...system import files
from ..common import NAME
from ..protocols import HostCommand, Kind
from .transcripts import folder

NEXT = "Start Gemini CLI, and type /clear-handoff when a conversation gets long."
HOOKS = (  # Gemini's event, its matcher, and our kind
    ("PreCompress", "manual", Kind.START),  # "auto" fires before every model request, whether it compresses or not
    ("BeforeAgent", "*", Kind.PROMPT),
    ("BeforeModel", "*", Kind.SENDING),
    ("BeforeTool", "write_file|replace|invoke_agent", Kind.PERMIT),
    ("AfterTool", "*", Kind.TOOLS),
    ("AfterAgent", "*", Kind.STOP),
)


def generate(bundle: str) -> None:
    def handler(kind: Kind) -> dict[str, str]:
        command = f'exec sh "${{extensionPath}}/hooks/launch.sh" {kind.value} gemini'
        return {"type": "command", "name": f"{NAME} {kind.value}", "command": command}

    hooks = {event: [{"matcher": matcher, "hooks": [handler(kind)]}] for event, matcher, kind in HOOKS}
    files.write(os.path.join(bundle, "hooks", "hooks.json"), json.dumps({"hooks": hooks}, indent=2))
    files.write(os.path.join(bundle, "gemini-extension.json"), json.dumps({"name": NAME, "version": __version__}))
    for name in (each.value for each in CommandName):  # each passes its line on, and the hook adds the command's text
        description = json.dumps(layout.command(name).description)
        toml = f'description = {description}\nprompt = "/{name} {{{{args}}}}"\n'
        files.write(os.path.join(bundle, "commands", f"{name}.toml"), toml)


def install(bundle: str, for_project: bool) -> list[HostCommand]:
    # For this one command. Answering the host's question instead would trust the project for good.
    trusting = (("GEMINI_CLI_TRUST_WORKSPACE", "true"),)
    anew = HostCommand(["gemini", "extensions", "install", bundle, "--consent"], env=trusting)
    return [*uninstall(bundle, for_project, last=False), anew]


def update(bundle: str, project: str) -> list[HostCommand]:
    return install(bundle, for_project=False) if copies(project) and os.path.isdir(bundle) else []


def uninstall(bundle: str, for_project: bool, last: bool) -> list[HostCommand]:
    if for_project:
        raise Problem("Gemini CLI installs extensions for all projects only. Leave out --project.")
    return [HostCommand(["gemini", "extensions", "uninstall", NAME], may_fail=True)]


def copies(project: str) -> list[str]:
    return list(filter(os.path.isdir, [folder("extensions", NAME)]))


def check(project: str) -> str:
    return "installed" if copies(project) else ""


def headless(arguments: Sequence[str], document: str) -> list[str]:
    """Headless, the model has no tool to write with unless a policy allows one."""
    policy = os.path.join(state.folder("policies"), f"{state.key(document)}.toml")
    argument = f'"file_path":{json.dumps(document, ensure_ascii=False)}'
    escaped = re.sub(r"[.*+?^${}()|\[\]\\]", r"\\\g<0>", argument)  # as JavaScript escapes
    pattern = json.dumps(escaped, ensure_ascii=False)
    rule = f'[[rule]]\ntoolName = "write_file"\nargsPattern = {pattern}\ndecision = "allow"\npriority = 1\n'
    files.write(policy, rule)
    return ["gemini", *_own_policies(arguments), "--policy", policy, *arguments]


def _own_policies(arguments: Sequence[str]) -> list[str]:
    """`--policy` takes the place of the user's policies, which must go on holding."""
    if any(argument.startswith("--policy") for argument in arguments):
        return []
    for path in (folder("settings.json"), os.path.join(".gemini", "settings.json")):
        if b'"policyPaths"' in files.read(path):
            raise Problem(f"{path} sets policyPaths. Name them after `--` too, each with --policy, so that they hold.")
    return ["--policy", folder("policies")]
