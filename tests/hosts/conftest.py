"""The tests in this folder drive the real hosts, against a scripted model."""

import sys
from contextlib import ExitStack

import pytest

from lab import WITH_MODS, WITHOUT_MODS, Lab, isolate, say


@pytest.fixture
def claude(plugin, bare_python):
    """Makes a lab that has the plugin from its marketplace. Only with `libraries` does its Python have them."""
    isolate()
    with ExitStack() as stack:

        def make(version=WITH_MODS, libraries=False, **options):
            lab = stack.enter_context(Lab(lambda request: say("ok"), version, **options))
            lab.env["CLEAR_HANDOFF_PYTHON"] = sys.executable if libraries else bare_python
            lab.install(plugin, "clear-handoff@clear-handoff")
            return lab

        yield make


@pytest.fixture(params=[WITH_MODS, WITHOUT_MODS])
def version(request):
    return request.param
