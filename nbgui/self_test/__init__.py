"""`nbgui self-test`: proves that an installation or an executable works, without touching the user's own settings."""

import sys
import traceback
from pathlib import Path
from tempfile import TemporaryDirectory

from nbgui.app import start_application
from nbgui.self_test.driver import Driver
from nbgui.self_test.tour import tour


def run_self_test(screenshots: Path | None) -> int:
    failures: list[BaseException] = []
    sys.excepthook = lambda _kind, error, _traceback: failures.append(error)
    application = start_application()
    with TemporaryDirectory() as scratch:
        driver = Driver(application, Path(scratch) / "settings")

        def look(name: str) -> None:
            if screenshots is not None:
                screenshots.mkdir(parents=True, exist_ok=True)
                driver.screenshot(screenshots / f"{name}.png")

        try:
            for stage in tour(driver, Path(scratch), look):
                print(f"ok  {stage}", flush=True)
        except Exception as error:
            failures.append(error)
        finally:
            driver.close()
    for failure in failures:
        traceback.print_exception(failure)
    print("self-test failed" if failures else "self-test passed")
    return int(bool(failures))
