"""The three libraries. A marketplace install runs no pip, so the first need of one finds or installs them."""

from __future__ import annotations

import importlib
import os
import sys
import time
from contextlib import AbstractContextManager
from typing import Any

from .. import Problem
from ..core import state
from ..system import files
from ..system.text import checksum, one_line

PINS = os.path.join(os.path.dirname(__file__), "requirements.txt")
INSTALL_SECONDS = 25  # hosts give a prompt's hook 30
RETRY_SECONDS = 600
REMEDY = "Run `/handoffs doctor` when online, or `pip install python-frontmatter filelock platformdirs` for {python}."


def need(name: str, retry: bool = False) -> Any:
    """The module `name`, from an earlier install, from the interpreter, or from a new install."""
    target = state.path("libraries", checksum(files.read(PINS) + sys.version.encode()))
    if os.path.isdir(target) and target not in sys.path:
        sys.path.insert(0, target)  # ahead of a broken copy in the interpreter
    for provide in (_use_site_packages, lambda: _install(target, name, retry)):
        try:
            return importlib.import_module(name)
        except ImportError:
            provide()
            importlib.invalidate_caches()
    return importlib.import_module(name)


def _use_site_packages() -> None:
    import site

    if sys.flags.no_site:
        site.main()


def _install(target: str, name: str, retry: bool) -> None:
    """A failure is remembered for a while, so that an offline machine does not wait at every hook."""
    failure = f"{target}.failed"
    if retry or abs(time.time() - files.modified(failure)) > RETRY_SECONDS:
        state.folder("libraries")
        cause = _download(target)
        if not cause:
            files.remove(failure)
            sys.path.insert(0, target)
            return
        files.write(failure, cause)
    cause = files.read(failure).decode()
    raise Problem(f"This needs {name}, which could not be installed ({cause}). {REMEDY.format(python=sys.executable)}")


def _download(target: str) -> str:
    """Fill `target`, whole or not at all. Returns why that failed, or ""."""
    import shutil

    staged = state.staging()
    try:
        if cause := _run_installer(staged):
            return cause
        if target in sys.path:  # it was tried, so it is damaged
            shutil.rmtree(target, ignore_errors=True)
        os.rename(staged, target)
    except OSError:
        if not os.path.isdir(target):  # if it is, another process was quicker
            raise
    finally:
        shutil.rmtree(staged, ignore_errors=True)
    return ""


def _run_installer(folder: str) -> str:
    """Why it failed, or ""."""
    import shutil
    import subprocess

    uv = shutil.which("uv")
    pip = [sys.executable, "-I", "-m", "pip", "install", "--retries", "0", "--no-input", "--disable-pip-version-check"]
    installers = [[uv, "pip", "install", "--python", sys.executable], pip] if uv else [pip]
    wanted = ["--quiet", "--require-hashes", "--only-binary", ":all:", "--target", folder, "-r", PINS]
    environment = {**os.environ, "PIP_USER": "0", "PIP_REQUIRE_VIRTUALENV": "0", "UV_HTTP_RETRIES": "0"}
    for installer in installers:
        try:
            done = subprocess.run(
                installer + wanted,
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=INSTALL_SECONDS / len(installers),
            )
        except subprocess.TimeoutExpired:
            cause = "the download timed out"
        else:
            if not done.returncode:
                return ""
            cause = done.stderr.decode("utf-8", "replace").strip().rpartition("\n")[2] or "the installer failed"
    return one_line(cause, 160)


def lock(path: str, seconds: float = 10) -> AbstractContextManager[object]:
    """A lock that its holder's death releases, so it is never stale."""
    held: AbstractContextManager[object] = need("filelock").FileLock(path, timeout=seconds)
    return held


def data_folder(*parts: str) -> str:
    return os.path.join(need("platformdirs").user_data_dir("clear-handoff", appauthor=False), *parts)


def log_folder() -> str:
    return str(need("platformdirs").user_log_dir("clear-handoff", appauthor=False, ensure_exists=True))
