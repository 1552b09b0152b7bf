"""What a worker has done before an entrant's clock starts."""

import subprocess
import sys

from arena.matches import WORKER_MODULES

LOAD = f"""
import pathlib, sys
import {", ".join(WORKER_MODULES)}
from arena.plugins.loader.load_source import load_source
from arena.plugins.sources import File
from arena.plugins.trusted.audit_hook import unrecorded_folders

unrecorded_folders()
before = set(sys.modules)
load_source(File(pathlib.Path("mine.py").resolve(), "mine.py"))
print(*set(sys.modules) - before)
"""


def test_loading_a_plugin_spends_its_time_on_no_module_but_its_own(plugin):
    plugin("mine")
    assert subprocess.check_output([sys.executable, "-c", LOAD], text=True).split() == ["mine"]
