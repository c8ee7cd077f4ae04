"""The command line's help in the terminal's language. The catalogue is read only when help is asked for."""

import textwrap
from argparse import Action, ArgumentParser, HelpFormatter
from typing import Any

from nbgui.presentation.formats import display_width
from nbgui.presentation.language import N_, _, system_language, use_language

# What argparse itself writes into the help.
_ARGPARSE_WORDS = (
    N_("positional arguments"),
    N_("options"),
    N_("show this help message and exit"),
    N_("show program's version number and exit"),
)


class TranslatedParser(ArgumentParser):
    """A parser whose descriptions, group titles and help texts are messages marked with `N_`."""

    def __init__(self, prog: str, **options: Any) -> None:
        # An option overrides a project's setting by its whole name, so a shortened one would be ignored.
        super().__init__(prog, formatter_class=_Translating, allow_abbrev=False, **options)

    def format_help(self) -> str:
        use_language(system_language())
        return super().format_help().replace("usage: ", _("usage: "), 1)


class _Translating(HelpFormatter):
    def start_section(self, heading: str | None) -> None:
        super().start_section(heading and _(heading))

    def add_text(self, text: str | None) -> None:
        super().add_text(text and _(text))

    def _get_help_string(self, action: Action) -> str | None:
        about = action.help and _(action.help)
        return _("{help}; repeatable").format(help=about) if action.default == [] else about

    def _split_lines(self, text: str, width: int) -> list[str]:
        """Wrap by the width on screen, where a Chinese character takes two places."""
        return textwrap.wrap(text, width * len(text) // display_width(text))
