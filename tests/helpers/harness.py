"""A stand-in for Claude Code that calls the real hooks through launch.sh, for tests that need no model."""

import itertools
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timezone
from pathlib import Path

from clear_handoff.hosts.claude.hooks import START_HOOKS

ROOT = Path(__file__).resolve().parents[2]
_numbers = itertools.count(1)


class Output:
    """What one event's hooks said, as the host would read it."""

    def __init__(self, *runs):
        assert all(run.returncode == 0 and not run.stderr for run in runs), runs
        self.raw = [json.loads(run.stdout) for run in runs if run.stdout]
        self.specific = [each.get("hookSpecificOutput", {}) for each in self.raw]
        self.parts = [each["additionalContext"] for each in self.specific if "additionalContext" in each]
        assert all(len(part.encode("utf-16-le", "surrogatepass")) <= 20_000 for part in self.parts)
        self.context = "\n".join(self.parts)
        self.notice = "\n".join(each["systemMessage"] for each in self.raw if "systemMessage" in each)
        self.blocked = "\n".join(each["reason"] for each in self.raw if each.get("decision") == "block")
        self.allowed = any(each.get("permissionDecision") == "allow" for each in self.specific)


class World:
    """A scratch home, with a project and any number of terminals."""

    def __init__(self, folder, python=sys.executable, plugin=ROOT):
        self.root, self.plugin, self.terminals = Path(folder).resolve(), Path(plugin), []
        self.home, self.project = self.root / "home", self.root / "project"
        self.state = self.home / ".clear-handoff"
        for each in (self.home, self.project):
            each.mkdir(exist_ok=True)
        self.env = {"HOME": str(self.home), "PATH": os.environ["PATH"], "CLEAR_HANDOFF_PYTHON": python}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for terminal in self.terminals:
            terminal.exit()

    def terminal(self, project=None, headless=False, mods=False):
        """A host process with no conversation yet: call `start`."""
        self.terminals.append(Terminal(self, project or self.project, headless, mods))
        return self.terminals[-1]

    def program(self, *arguments, cwd=None, env=None, stdin=""):
        command = [str(self.plugin / "bin/clear-handoff"), *map(str, arguments)]
        options = {"cwd": cwd or self.project, "env": env or self.env, "input": stdin, "timeout": 60}
        return subprocess.run(command, capture_output=True, encoding="utf-8", **options)


class Terminal:
    def __init__(self, world, project, headless, mods):
        self.world, self.project = world, Path(project)
        self.process = subprocess.Popen(["cat"], stdin=subprocess.PIPE)  # its owner
        self.conversation = ""
        self.env = {
            "CLAUDE_PID": str(self.process.pid),
            "CLAUDE_PROJECT_DIR": str(project),
            "CLAUDE_CODE_ENTRYPOINT": "sdk-cli" if headless else "cli",
            **({"CLEAR_HANDOFF_BRIDGE": str(self.process.pid)} if mods else {}),
        }

    def exit(self):
        self.process.stdin.close()
        self.process.wait()

    @property
    def transcript(self):
        slug = "".join(each if each.isascii() and each.isalnum() else "-" for each in str(self.project))
        return self.world.home / ".claude/projects" / slug / f"{self.conversation}.jsonl"

    def record(self, role, content, tokens=1000):
        """Add a row to the transcript."""
        now = datetime.now(timezone.utc).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        message = {"role": role, "content": content, "usage": {"input_tokens": tokens}}
        self.transcript.parent.mkdir(parents=True, exist_ok=True)
        with open(self.transcript, "a") as file:
            print(json.dumps({"type": role, "timestamp": now, "cwd": str(self.project), "message": message}), file=file)

    def run(self, kind, part=1, **fields):
        """One hook process."""
        known = {"session_id": self.conversation, "transcript_path": str(self.transcript), "cwd": str(self.project)}
        return subprocess.run(
            ["sh", str(self.world.plugin / "hooks/launch.sh"), kind, "claude", str(part)],
            input=json.dumps({**known, **fields}),
            cwd=self.project,
            env={**self.world.env, **self.env},
            capture_output=True,
            encoding="utf-8",
            timeout=60,
        )

    def start(self, source="startup", conversation=None, **fields):
        """SessionStart, with the numbered hooks side by side."""
        if source != "compact":
            self.conversation = conversation or f"conversation-number-{next(_numbers)}"
        parts = range(1, START_HOOKS + 1 if source in ("startup", "clear") else 2)
        with ThreadPoolExecutor() as pool:
            return Output(*pool.map(lambda part: self.run("start", part, source=source, **fields), parts))

    def clear(self):
        return self.start("clear")

    def prompt(self, text, **fields):
        output = Output(self.run("prompt", prompt=text, **fields))
        if not output.blocked:
            self.record("user", text)
        return output

    def tools(self, tool="Bash", tokens=1000, **given):
        """The agent has made one call, with `given` as its input."""
        self.record("assistant", [{"type": "tool_use", "name": tool, "input": given}], tokens)
        return Output(self.run("tools", tool_name=tool, tool_input=given))

    def permit(self, tool="Write", **given):
        return Output(self.run("permit", tool_name=tool, tool_input=given))

    def stop(self, reply="ok", tokens=1000, **fields):
        self.record("assistant", [{"type": "text", "text": reply}], tokens)
        return Output(self.run("stop", last_assistant_message=reply, **fields))

    def bridge(self, kind, **fields):
        """A message from the mod, and the result that it gets."""
        return json.loads(self.run(kind, bridge=True, transcript=str(self.transcript), **fields).stdout or "{}")

    def shell(self, *arguments, **options):
        """The program, from the agent's shell."""
        env = {**self.world.env, **self.env, "CLAUDE_CODE_SESSION_ID": self.conversation}
        del env["CLAUDE_PROJECT_DIR"]
        return self.world.program(*arguments, env=env, **{"cwd": self.project, **options})

    def hand_off(self, text, arguments=""):
        """A whole `/clear-handoff` turn. Returns the handoff's path."""
        note = self.prompt(f"/clear-handoff {arguments}").context
        path = Path(note.partition("Handoff path: ")[2].splitlines()[0])
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        self.stop()
        return path
