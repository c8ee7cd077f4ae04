"""A folder of text files, with one subfolder for each class."""

import codecs
from pathlib import Path

import pyarrow as pa

from nbgui.core.choices import ENCODINGS, ReadOptions
from nbgui.core.data import limits
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.io.layout.declared import CLASS, DOCUMENTS, FILE, TEXT
from nbgui.core.io.layout.header import Header
from nbgui.core.io.layout.row_source import Expectation, RowBatch, RowSource
from nbgui.core.io.readers.blocks import too_long
from nbgui.core.io.readers.encodings import UTF8, detected_encoding, known_encoding
from nbgui.core.messages import Notice, Refusal
from nbgui.core.runtime.progress import Progress

_NOT_DOCUMENTS = {
    *(".csv", ".tsv", ".xls", ".xlsx", ".ods", ".doc", ".docx", ".ppt", ".pptx", ".pdf", ".rtf", ".nbmodel"),
    *(".png", ".jpg", ".jpeg", ".gif", ".bmp", ".mp3", ".mp4"),
    *(".zip", ".gz", ".rar", ".7z", ".exe", ".db", ".ini", ".lnk"),
}
_SAMPLE_FILES = 200


def read_folder(folder: Path, options: ReadOptions, expected: Expectation | None, progress: Progress) -> RowSource:
    paths, skipped = _documents(folder, progress)
    # Beside the class folders, a loose file is a description of them.
    classed = [path for path in paths if len(path.parts) > 1]
    if classed or expected is None:
        paths, skipped = classed, skipped + [path for path in paths if len(path.parts) == 1]
    if not paths:
        raise Refusal("folder_without_documents", folder=folder.name)
    contents = [(folder / path).read_bytes() for path in progress.part(0.1, 0.8).each(paths)]
    texts, encoding = _decode_files(contents, options, progress.part(0.8, 1))

    notices = []
    skipped += [path for path, text in zip(paths, texts, strict=True) if "\0" in text.rstrip("\0")]
    if skipped:
        notices.append(Notice("files_skipped", {"files": tuple(_shown(path) for path in skipped)}))
    if options.encoding is None and encoding != UTF8:
        notices.append(Notice("encoding_guessed", {"encoding": ENCODINGS.get(encoding, encoding)}))
    kept = [(_shown(path), text) for path, text in zip(paths, texts, strict=True) if "\0" not in text.rstrip("\0")]
    if damaged := tuple(name for name, text in kept if "\ufffd" in text):
        notices.append(Notice("files_with_bad_bytes", {"files": damaged}, warning=True))
    columns: dict[str, pa.Array] = {
        FILE: strings_of(name for name, _ in kept),
        TEXT: strings_of(text for _, text in kept),
    }
    if classed:
        columns[CLASS] = strings_of(name.partition("/")[0] for name, _ in kept)
    batch = RowBatch(list(columns.values()), done=1, is_last=True)
    layout = ReadOptions(encoding=encoding, class_file=options.class_file, keep_all_rows=True)
    return RowSource(
        layout, Header(0, 1, tuple(columns)), len(columns), lambda _: iter([batch]), tuple(notices), declared=DOCUMENTS
    )


def _documents(folder: Path, progress: Progress) -> tuple[list[Path], list[Path]]:
    """The files that may be text, and the others, relative to `folder`."""
    paths: list[Path] = []
    skipped: list[Path] = []
    total = 0
    for path in folder.rglob("*"):
        progress.check()
        relative = path.relative_to(folder)
        if any(part.startswith((".", "__MACOSX", "~$")) for part in relative.parts) or not path.is_file():
            continue
        if path.suffix.lower() in _NOT_DOCUMENTS:
            skipped.append(relative)
            continue
        size = path.stat().st_size
        total += size
        if size > limits.MAX_CELL_BYTES:
            raise too_long()
        if total > limits.MAX_FOLDER_BYTES:
            raise Refusal("folder_too_large", folder=folder.name, megabytes=limits.MAX_FOLDER_BYTES >> 20)
        paths.append(relative)
    return sorted(paths, key=lambda path: (path.parts[:-1], len(path.name), path.name)), sorted(skipped)


def _decode_files(contents: list[bytes], options: ReadOptions, progress: Progress) -> tuple[list[str], str]:
    """Files that are not Unicode are taken to share one encoding, since a short one alone says too little."""
    encodings = [_unicode_encoding(content) for content in progress.each(contents)]
    others = [content[:500] for content, found in zip(contents, encodings, strict=True) if found is None]
    shared = UTF8
    if options.encoding is not None:
        shared = known_encoding(options.encoding)
    elif others:
        shared = detected_encoding(b"\n".join(others[:_SAMPLE_FILES])) or UTF8
    texts = []
    for content, found in zip(contents, encodings, strict=True):
        progress.check()
        texts.append(content.decode(found or shared, "replace").removeprefix("\ufeff"))
    return texts, shared


def _unicode_encoding(content: bytes) -> str | None:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    return UTF8 if b"\0" in content or content.decode(UTF8, "ignore").encode() == content else None


def _shown(path: Path) -> str:
    return path.as_posix().encode(errors="replace").decode()
