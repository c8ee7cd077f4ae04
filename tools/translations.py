"""The work of tools/update-translations."""

import ast
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import IO, Any

from babel.messages import Catalog, Message
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

ROOT = Path(__file__).resolve().parent.parent
CATALOGUES = sorted((ROOT / "resources" / "translations").glob("*.po"))
_MARKERS = {"_": None, "N_": None, "ngettext": (1, 2)}
# Babel's own header has dates, which would change at every run.
_HEADER = """\
msgid ""
msgstr ""
"Language: {language}\\n"
"Content-Type: text/plain; charset=utf-8\\n"
"Plural-Forms: {plural_forms}\\n"

"""


def read(path: Path) -> Catalog:
    with path.open("rb") as source:
        return read_po(source)


def updated(old: Catalog) -> Catalog:
    """The source's messages in its order, each with the translation that it had, unless that was fuzzy."""
    new = Catalog(old.locale)
    methods: Any = [("**.py", _marked_calls)]
    for file, line, english, _comments, _context in extract_from_dir(ROOT / "nbgui", methods, keywords=_MARKERS):
        known = old.get(english)
        translation = known.string if known is not None and known.id == english and not known.fuzzy else None
        message = new.add(english, translation, [(f"nbgui/{Path(file).as_posix()}", line)])
        # Babel takes the "% o" of "90% of" for a placeholder.
        message.flags.discard("python-format")
    return new


def _marked_calls(
    source: IO[bytes], *_rest: object, **_options: object
) -> Iterator[tuple[int, str, tuple[object, ...], list[str]]]:
    """In place of Babel's own reader, which misses a call inside an f-string on Python 3.11."""
    calls = (node for node in ast.walk(ast.parse(source.read())) if isinstance(node, ast.Call))
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        if isinstance(call.func, ast.Name) and call.func.id in _MARKERS:
            arguments = tuple(one.value if isinstance(one, ast.Constant) else None for one in call.args)
            yield call.lineno, call.func.id, arguments, []


def forms(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    """A message's singular and plural, or its one form."""
    return list(text) if isinstance(text, tuple | list) else [text or ""]


def untranslated(catalogue: Catalog) -> list[Message]:
    return [message for message in catalogue if message.id and not all(forms(message.string)[: catalogue.num_plurals])]


def write(catalogue: Catalog, path: Path) -> None:
    entries = BytesIO()
    write_po(entries, catalogue, width=0, omit_header=True, include_lineno=False)
    header = _HEADER.format(language=path.stem, plural_forms=catalogue.plural_forms)
    path.write_bytes(header.encode() + entries.getvalue().rstrip() + b"\n")


def main() -> None:
    for path in CATALOGUES:
        catalogue = updated(read(path))
        write(catalogue, path)
        missing = untranslated(catalogue)
        for message in missing:
            print(f"{message.locations[0][0]}: {forms(message.id)[0]}")
        print(f"{path.name}: {len(missing)} of {len(catalogue)} messages are untranslated.")


if __name__ == "__main__":
    main()
