"""What the engine has to say, as a code with parameters. `nbgui.presentation.wording` turns it into sentences."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from nbgui.core.contract.choices import DataChoices


@dataclass(frozen=True)
class Fix:
    """A button beside a notice: pressing it opens the same data with `choices`."""

    code: str
    choices: DataChoices
    parameters: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Notice:
    """Something the user should know. A `warning` asks for a decision; any other only says what was done."""

    code: str
    parameters: Mapping[str, object] = field(default_factory=dict)
    warning: bool = False
    fixes: tuple[Fix, ...] = ()

    def without_fixes(self) -> "Notice":
        """For a notice about a source other than the open one, which the buttons would act on."""
        return Notice(self.code, self.parameters, self.warning)


class Refusal(Exception):
    """The job cannot be done with this input. Nothing has been changed."""

    def __init__(self, code: str, /, *, fixes: tuple[Fix, ...] = (), **parameters: object) -> None:
        super().__init__(code, parameters)
        self.notice = Notice(code, parameters, warning=True, fixes=fixes)
