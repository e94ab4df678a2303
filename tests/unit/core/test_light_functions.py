"""The slow tests import each function from its built layers. This catches the commonest fault at once."""

import subprocess
import sys

from tests.support.cli import ROOT


def test_the_functions_without_the_numpy_layer_import_without_it():
    script = "import sys; sys.modules['numpy'] = None; "
    script += "import functions.notify.app, functions.fetch.app, functions.dispatch.app"
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
