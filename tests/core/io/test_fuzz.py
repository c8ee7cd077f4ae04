import subprocess
import sys
from pathlib import Path

import pytest

FUZZ = Path(__file__).parents[3] / "tools" / "fuzz"


@pytest.mark.parametrize("part", ["data", "models"])
def test_damaged_files_cause_no_traceback_or_hang(part):
    done = subprocess.run([sys.executable, FUZZ, "--rounds", "150", "--only", part], capture_output=True, check=False)
    assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")
