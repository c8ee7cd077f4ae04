import subprocess
import sys

FIRST_PAINT = """
import sys
from pathlib import Path
import nbgui.launch
from nbgui.app import Studio, start_application
from nbgui.workers.runner import JobRunner

large = {"numpy", "pandas", "pyarrow", "scipy", "pyqtgraph"}
JobRunner.start_first = lambda *_: print(sorted(large & set(sys.modules)))
Studio(start_application(), Path(sys.argv[1])).shut_down()
"""


def test_the_window_appears_before_the_large_libraries_load(tmp_path):
    done = subprocess.run([sys.executable, "-c", FIRST_PAINT, tmp_path], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout.strip()) == (0, "[]"), done.stderr


def test_the_self_test_passes(tmp_path):
    command = [sys.executable, "-c", "import sys, nbgui.launch; sys.exit(nbgui.launch.main(['self-test']))"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, cwd=tmp_path)
    assert done.returncode == 0 and "self-test passed" in done.stdout, done.stderr


def test_the_worker_that_loads_the_libraries_imports_no_qt():
    script = """
import sys
from nbgui.app.studio import _load_libraries

before = set(sys.modules)
_load_libraries(None)
print([name for name in set(sys.modules) - before if name.startswith(("PySide6", "pyqtgraph", "nbgui.views"))])
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    assert done.stdout.strip() == "[]", done.stderr
