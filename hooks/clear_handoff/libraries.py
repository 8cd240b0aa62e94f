"""The three libraries. A marketplace install runs no pip, so the first need of one finds or installs them."""

from __future__ import annotations

import importlib
import os
import sys
import time

from . import Problem, files, state
from .text import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PINS = os.path.join(os.path.dirname(__file__), "requirements.txt")
INSTALL_SECONDS = 25  # hosts give a prompt's hook 30
RETRY_SECONDS = 600
REMEDY = "Run `/handoffs doctor` when online, or `pip install python-frontmatter filelock platformdirs` for {python}."


def need(name: str, retry: bool = False) -> Any:
    """The module `name`, from an earlier install, from the interpreter, or from a new install."""
    target = state.path("libraries", f"{state.checksum(files.read(PINS) + sys.version.encode())}")
    if os.path.isdir(target) and target not in sys.path:
        sys.path.append(target)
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
    import shutil

    failure = f"{target}.failed"
    if retry or abs(time.time() - files.modified(failure)) > RETRY_SECONDS:
        staged = state.folder("staging", f"{os.getpid()}-libraries")
        state.folder("libraries")
        cause = _run_installer(staged)
        if not cause and not os.path.isdir(target):
            os.rename(staged, target)
        shutil.rmtree(staged, ignore_errors=True)
        if not cause:
            files.remove(failure)
            sys.path.append(target)
            return
        files.write(failure, cause)
    cause = files.read(failure).decode()
    raise Problem(f"This needs {name}, which could not be installed ({cause}). {REMEDY.format(python=sys.executable)}")


def _run_installer(folder: str) -> str:
    """Why it failed, or ""."""
    import shutil
    import subprocess

    uv = shutil.which("uv")
    pip = [sys.executable, "-I", "-m", "pip", "install", "--retries", "0", "--no-input", "--disable-pip-version-check"]
    installers = [pip] if not uv else [[uv, "pip", "install", "--python", sys.executable], pip]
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


def lock(path: str, seconds: float = 10) -> Any:
    """A lock that its holder's death releases, so it is never stale."""
    return need("filelock").FileLock(path, timeout=seconds)


def data_folder(*parts: str) -> str:
    return os.path.join(need("platformdirs").user_data_dir("clear-handoff", appauthor=False), *parts)


def log_folder() -> str:
    return str(need("platformdirs").user_log_dir("clear-handoff", appauthor=False, ensure_exists=True))
