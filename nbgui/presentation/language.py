"""The interface language, through gettext."""

import gettext
import locale
import os
from io import BytesIO

from nbgui.locations import RESOURCES

LANGUAGES = {"en": "English", "zh_CN": "简体中文"}

_catalogue = gettext.NullTranslations()
_language = "en"


def use_language(language: str) -> None:
    global _catalogue, _language
    _language = language
    _catalogue = gettext.NullTranslations() if language == "en" else _compiled(language)


def system_language(name: str | None = None) -> str:
    """Our language for a locale's `name`; by default the terminal's."""
    variables = (os.environ.get(variable) for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    name = name or next(filter(None, variables), None) or locale.setlocale(locale.LC_CTYPE)
    return "zh_CN" if name.lower().startswith(("zh", "chinese")) else "en"


def current_language() -> str:
    return _language


def _(message: str) -> str:
    return _catalogue.gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue.ngettext(singular, plural, count)


def sentences(*parts: str) -> str:
    """Joined; Chinese puts no space after a full stop."""
    return sentence_gap().join(filter(None, parts))


def sentence_gap() -> str:
    return "" if _language == "zh_CN" else " "


def N_(message: str) -> str:
    """Marks a message for the catalogue; it is translated later, where it is shown."""
    return message


def _compiled(language: str) -> gettext.GNUTranslations:
    # Compiled on use, so that no binary catalogue can fall behind its source.
    from babel.messages import mofile, pofile

    binary = BytesIO()
    with (RESOURCES / "translations" / f"{language}.po").open("rb") as source:
        mofile.write_mo(binary, pofile.read_po(source))
    binary.seek(0)
    return gettext.GNUTranslations(binary)
