"""The tests in this folder drive the real hosts, against a scripted model."""

import sys
from contextlib import ExitStack

import pytest

from lab import WITH_MODS, WITHOUT_MODS, Lab, isolate, say
from scripts import finished, leave, program


@pytest.fixture
def claude(plugin, bare_python):
    """Makes a lab that has the plugin from its marketplace. Only with `libraries` does its Python have them."""
    isolate()
    with ExitStack() as stack:

        def make(version=WITH_MODS, libraries=False, source=plugin, **options):
            lab = stack.enter_context(Lab(lambda request: say("ok"), version, **options))
            lab.env["CLEAR_HANDOFF_PYTHON"] = sys.executable if libraries else bare_python
            lab.install(source, "clear-handoff@clear-handoff")
            return lab

        yield make


@pytest.fixture
def installed(plugin):
    """Makes a lab in which `clear-handoff install` has set each of the hosts up. The last one is in use."""
    isolate()
    with ExitStack() as stack:

        def make(*hosts, trusted=True):
            lab = stack.enter_context(Lab(lambda request: say("ok"), hosts[0]))
            for host in hosts:
                lab.use(host)
                status, said = finished(program(lab, plugin, "install", lab.host.name, "--yes"))
                assert status == 0, said
                if host == "codex" and trusted:
                    reviewing = lab.terminal()
                    reviewing.trust_hooks()
                    leave(reviewing, "/quit")
            return lab

        yield make


@pytest.fixture(params=[WITH_MODS, WITHOUT_MODS])
def version(request):
    return request.param
