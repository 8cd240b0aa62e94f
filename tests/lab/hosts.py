"""What differs between hosts: settings, command lines and the names of tools."""

from __future__ import annotations

import json
from abc import ABC, abstractmethod
from pathlib import Path

from .download import WITH_MODS, WITHOUT_MODS
from .script import Json

KEY = "made-up-key-for-the-loopback-model"
HOOK_REVIEW = "Hooks need review"
Command = tuple[str, ...]
ToolCall = tuple[str, "Json | str"]


class Host(ABC):
    name: str  # of its program
    ready: str  # a pattern that the screen matches once it takes keys
    headless: Command = ("-p",)  # the prompt is on standard input
    has_launcher = False  # its program starts the real host as a child

    @abstractmethod
    def env(self, url: str) -> dict[str, str]:
        """The variables that it needs to use the model at `url`, and nothing else on the network."""

    @abstractmethod
    def files(self, url: str, project: Path) -> dict[str, Json | str]:
        """The home folder of a user who is past the first-run questions, and trusts the project."""

    @abstractmethod
    def install(self, source: str, plugin: str) -> list[Command]: ...

    @abstractmethod
    def write(self, path: Path, text: str) -> ToolCall: ...

    @abstractmethod
    def shell(self, command: str) -> ToolCall: ...


class Claude(Host):
    name, ready = "claude", "❯"

    def env(self, url: str) -> dict[str, str]:
        return {"ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": url, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}

    def files(self, url: str, project: Path) -> dict[str, Json | str]:
        return {
            ".claude.json": {
                "hasCompletedOnboarding": True,
                "theme": "dark",
                "hasSeenAutoDefaultNudge": True,  # or a question about auto mode takes the first keys
                "customApiKeyResponses": {"approved": [KEY[-20:]], "rejected": []},
                "projects": {str(project): {"hasTrustDialogAccepted": True}},
            },
            ".claude/settings.json": {"permissions": {"defaultMode": "default"}},  # so that permission prompts show
        }

    def install(self, source: str, plugin: str) -> list[Command]:
        return [("plugin", "marketplace", "add", source), ("plugin", "install", plugin)]

    def write(self, path: Path, text: str) -> ToolCall:
        return "Write", {"file_path": str(path), "content": text}

    def shell(self, command: str) -> ToolCall:
        return "Bash", {"command": command}


class Codex(Host):
    name, ready = "codex", f"GPT-5.5 .*· |{HOOK_REVIEW}"  # its prompt shows earlier, while it still starts
    headless = ("exec", "--skip-git-repo-check")

    def env(self, url: str) -> dict[str, str]:
        return {"LAB_KEY": KEY}

    def files(self, url: str, project: Path) -> dict[str, Json | str]:
        lines = [
            'model = "gpt-5.5"',
            'model_provider = "lab"',
            "check_for_update_on_startup = false",
            '[notice.model_migrations]\n"gpt-5.5" = "gpt-6-sol"',
            "[analytics]\nenabled = false",
            "[feedback]\nenabled = false",
            "[features]\ndaemon_updates = false\nremote_plugin = false\napps = false",
            f'[model_providers.lab]\nname = "lab"\nbase_url = "{url}/v1"\nenv_key = "LAB_KEY"\nwire_api = "responses"',
            f'[projects.{json.dumps(str(project), ensure_ascii=False)}]\ntrust_level = "trusted"',
        ]
        return {".codex/config.toml": "\n".join(lines) + "\n"}

    def install(self, source: str, plugin: str) -> list[Command]:
        return [("plugin", "marketplace", "add", source), ("plugin", "add", plugin)]

    def write(self, path: Path, text: str) -> ToolCall:
        added = "".join(f"+{line}\n" for line in text.removesuffix("\n").split("\n"))
        return "apply_patch", f"*** Begin Patch\n*** Add File: {path}\n{added}*** End Patch\n"

    def shell(self, command: str) -> ToolCall:
        return "exec_command", {"cmd": command}


class Gemini(Host):
    name, ready = "gemini", "Type your message"
    headless = ()
    has_launcher = True

    def env(self, url: str) -> dict[str, str]:
        return {"GEMINI_API_KEY": KEY, "GOOGLE_GEMINI_BASE_URL": url}

    def files(self, url: str, project: Path) -> dict[str, Json | str]:
        return {
            ".gemini/trustedFolders.json": {str(project.parent): "TRUST_FOLDER"},
            ".gemini/settings.json": {
                "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
                "privacy": {"usageStatisticsEnabled": False},
                "telemetry": {"enabled": False},
                "security": {"auth": {"selectedType": "gemini-api-key"}},
                "model": {"name": "gemini-2.5-pro"},
            },
        }

    def install(self, source: str, plugin: str) -> list[Command]:
        return [("extensions", "install", source, "--consent")]

    def write(self, path: Path, text: str) -> ToolCall:
        return "write_file", {"file_path": str(path), "content": text}

    def shell(self, command: str) -> ToolCall:
        return "run_shell_command", {"command": command}


class Pi(Host):
    name, ready = "pi", "/200k"

    def env(self, url: str) -> dict[str, str]:
        return {"PI_OFFLINE": "1", "PI_SKIP_VERSION_CHECK": "1", "PI_TELEMETRY": "0"}

    def files(self, url: str, project: Path) -> dict[str, Json | str]:
        models = [{"id": "m", "contextWindow": 200_000}]
        provider = {"baseUrl": f"{url}/v1", "api": "openai-completions", "apiKey": KEY, "models": models}
        return {
            ".pi/agent/models.json": {"providers": {"lab": provider}},
            ".pi/agent/settings.json": {"defaultProvider": "lab", "defaultModel": "m", "enableInstallTelemetry": False},
        }

    def install(self, source: str, plugin: str) -> list[Command]:
        return [("install", source)]

    def write(self, path: Path, text: str) -> ToolCall:
        return "write", {"path": str(path), "content": text}

    def shell(self, command: str) -> ToolCall:
        return "bash", {"command": command}


HOSTS: dict[str, Host] = {WITH_MODS: Claude(), WITHOUT_MODS: Claude(), "codex": Codex(), "gemini": Gemini(), "pi": Pi()}
