import os
import subprocess
import sys
from pathlib import Path

import pytest

from nbgui.launch import main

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


def run_python(script, *arguments, **options):
    command = [sys.executable, "-c", script, *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", timeout=600, **options)


@pytest.mark.parametrize(("asked", "used"), [("fcitx", "ibus 1"), ("fcitx5", "ibus 1"), ("compose", "compose None")])
def test_fcitx_is_reached_through_the_ibus_plugin(asked, used):
    script = "import os, nbgui.app; nbgui.app.start_application(); "
    script += "print(os.environ['QT_IM_MODULE'], os.environ.get('IBUS_USE_PORTAL'))"
    environment = {name: value for name, value in os.environ.items() if name != "IBUS_USE_PORTAL"}
    assert run_python(script, env=environment | {"QT_IM_MODULE": asked}).stdout.strip() == used


def test_the_window_appears_before_the_large_libraries_load(tmp_path):
    done = run_python(FIRST_PAINT, tmp_path)
    assert (done.returncode, done.stdout.strip()) == (0, "[]"), done.stderr


def test_the_quick_end_keeps_the_status_the_output_and_other_handlers():
    script = """
import atexit, nbgui.launch
nbgui.launch.main = lambda: atexit.register(print, "tidied", end="") and 3
nbgui.launch.run()
"""
    done = run_python(script)
    assert (done.returncode, done.stdout) == (3, "tidied")


def test_the_self_test_passes(tmp_path):
    # On Windows, the offscreen platform finds no Chinese font.
    environment = os.environ | ({"QT_QPA_PLATFORM": "windows"} if sys.platform == "win32" else {})
    script = "import sys, nbgui.launch; sys.exit(nbgui.launch.main(['self-test']))"
    done = run_python(script, cwd=tmp_path, env=environment)
    assert done.returncode == 0 and "self-test passed" in done.stdout, done.stderr


def test_the_worker_that_loads_the_libraries_imports_no_qt():
    script = """
import sys
from nbgui.app.studio import _load_libraries

before = set(sys.modules)
_load_libraries(None)
print([name for name in set(sys.modules) - before if name.startswith(("PySide6", "pyqtgraph", "nbgui.views"))])
"""
    done = run_python(script)
    assert done.stdout.strip() == "[]", done.stderr


def test_of_several_files_the_first_opens(monkeypatch):
    opened = []
    monkeypatch.setattr("nbgui.app.run_window", opened.append)
    main(["first.csv", "second.nbmodel"])
    assert opened == [Path("first.csv")]


@pytest.mark.parametrize(
    "words", [["trian", "data.csv"], ["data.csv", "--json"], ["evaluate", "a.csv", "--smooth", "1"]]
)
def test_a_mistyped_command_gets_the_usage(words, capsys):
    with pytest.raises(SystemExit):
        main(words)
    assert "usage:" in capsys.readouterr().err
