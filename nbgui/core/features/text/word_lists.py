"""Stop words and user words, one entry a line."""

from nbgui.core.contract.choices import LINES, DataChoices, ReadOptions, Source
from nbgui.core.io.open import open_dataset
from nbgui.core.runtime.progress import Progress
from nbgui.locations import RESOURCES


def entries(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, text.splitlines()))))


def read_word_list(path: str) -> tuple[str, ...]:
    """In any encoding that a data file may have."""
    lines = DataChoices(ReadOptions(separator=LINES, header_row=0))
    (column,) = open_dataset(Source(path), lines, Progress(), health=False).table.columns.values()
    return entries("\n".join(column.cells.to_pylist()))


def bundled_stop_words() -> tuple[str, ...]:
    lists = sorted((RESOURCES / "stop-words").glob("*.txt"))
    return entries("\n".join(path.read_text(encoding="utf-8") for path in lists))
