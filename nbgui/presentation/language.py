"""The interface language, from a gettext catalogue."""

import locale
import os
from collections.abc import Sequence

from nbgui.locations import RESOURCES

LANGUAGES = {"en": "English", "zh_CN": "简体中文"}

_catalogue: dict[str, str] = {}
_language = "en"


def use_language(language: str) -> None:
    global _catalogue, _language
    _language = language
    _catalogue = {} if language == "en" else _translations(language)


def system_language(name: str | None = None) -> str:
    """Our language for a locale's `name`; by default the terminal's."""
    variables = (os.environ.get(variable) for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    name = name or next(filter(None, variables), None) or locale.setlocale(locale.LC_CTYPE)
    return "zh_CN" if name.lower().startswith(("zh", "chinese")) else "en"


def current_language() -> str:
    return _language


def _(message: str) -> str:
    return _catalogue.get(message, message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue.get(singular, singular if count == 1 else plural)


def sentences(*parts: str) -> str:
    """Joined; Chinese puts no space after a full stop."""
    return sentence_gap().join(filter(None, parts))


def sentence_gap() -> str:
    return "" if _language == "zh_CN" else " "


def N_(message: str) -> str:
    """Marks a message for the catalogue; it is translated later, where it is shown."""
    return message


def _translations(language: str) -> dict[str, str]:
    """Read the catalogue's source, so that no compiled copy can fall behind it. Chinese has one plural form."""
    from babel.messages.pofile import read_po

    with (RESOURCES / "translations" / f"{language}.po").open("rb") as source:
        pairs = [(message.id, message.string) for message in read_po(source) if not message.fuzzy]
    return {_first(english): _first(text) for english, text in pairs if english and text}


def _first(forms: str | Sequence[str]) -> str:
    return forms if isinstance(forms, str) else forms[0]
