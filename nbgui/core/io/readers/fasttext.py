"""fastText's format: one document a line, with its classes written as __label__name."""

import re
from collections.abc import Iterator
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import replace as replace_option

from nbgui.core.contract.choices import LINES, ReadOptions
from nbgui.core.io.layout.declared import CLASS, DOCUMENTS, TEXT
from nbgui.core.io.layout.header import Header
from nbgui.core.io.layout.row_source import Expectation, RowBatch, RowSource
from nbgui.core.io.readers.delimited import read_delimited
from nbgui.core.io.readers.source_file import SourceFile
from nbgui.core.io.readers.typed import LIST_SEPARATOR, plain_layout
from nbgui.core.runtime.progress import Progress

_PREFIX = "__label__"
_LINE = re.compile(rb"(^|\s)__label__\S")


def is_fasttext(head: bytes) -> bool:
    """Whether nearly every line has a label. A table of such labels has a header without one."""
    labelled = [bool(_LINE.search(line)) for line in head.splitlines()[:20] if line.strip()]
    return bool(labelled) and labelled[0] and sum(labelled) >= 0.7 * len(labelled)


def read_fasttext(file: SourceFile, options: ReadOptions, _: Expectation | None, _progress: Progress) -> RowSource:
    lines = read_delimited(file, replace_option(options, separator=LINES, header_row=0, quotes=False), None)

    def batches(progress: Progress) -> Iterator[RowBatch]:
        for batch in lines.batches(progress):
            yield RowBatch(_texts_and_classes(batch.columns[0].cast(pa.string())), batch.done, batch.is_last)

    layout, header = plain_layout(file.encoding, options), Header(0, 1, (TEXT, CLASS))
    notices = file.encoding_notices(options)
    return replace(lines, layout=layout, header=header, width=2, batches=batches, notices=notices, declared=DOCUMENTS)


def _texts_and_classes(lines: pa.Array) -> list[pa.Array]:
    texts = pc.utf8_trim_whitespace(pc.replace_substring_regex(lines, rf"{_PREFIX}[^\s,]+[\s,]*", ""))
    # Of what follows each prefix, the first word is a class.
    pieces = pc.list_slice(pc.split_pattern(lines, _PREFIX), 1)
    labels = pc.replace_substring_regex(pieces.flatten(), r"(?s)[\s,].*", "")
    return [texts, pc.binary_join(pa.ListArray.from_arrays(pieces.offsets, labels), LIST_SEPARATOR)]
