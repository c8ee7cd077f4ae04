"""Documents in a folder or an archive: one subfolder for each class, or one file of lines for each class."""

import codecs
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import median

from nbgui.core.contract.choices import ReadOptions
from nbgui.core.contract.messages import Notice, Refusal
from nbgui.core.data import limits
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.io.layout.declared import CLASS, DOCUMENTS, FILE, TEXT
from nbgui.core.io.layout.header import Header
from nbgui.core.io.layout.row_source import Expectation, RowSource
from nbgui.core.io.readers.blocks import too_long
from nbgui.core.io.readers.encodings import UTF8, choose_encoding
from nbgui.core.io.readers.members import Member
from nbgui.core.io.readers.source_file import encoding_notices
from nbgui.core.io.readers.typed import one_batch, plain_layout
from nbgui.core.runtime.progress import Progress

TABLE_ENDINGS = {
    *(".csv", ".tsv", ".tab", ".xls", ".xlsx", ".xlsm", ".xlsb", ".ods", ".arff", ".parquet", ".jsonl", ".ndjson"),
    *(".sav", ".zsav", ".por", ".dta", ".sas7bdat", ".xpt"),
}
NOT_DATA_ENDINGS = {
    *(".doc", ".docx", ".ppt", ".pptx", ".pdf", ".rtf", ".nbmodel", ".nbproject"),
    *(".png", ".jpg", ".jpeg", ".gif", ".bmp", ".mp3", ".mp4"),
    *(".ipynb", ".rmd", ".do", ".sps", ".sas"),
    *(".zip", ".gz", ".rar", ".7z", ".exe", ".db", ".ini", ".lnk"),
}
_DESCRIPTION = re.compile(r"(?i).*(read ?me|licen[cs]e|说明|stop_?words|停用词).*|index(\..*)?|.*\.(names|info|md)")
_PART = re.compile(
    r"(?i)(.*[\W_])?(train(ing)?|test(ing)?|val(id(ation)?)?|dev|data|sample|labels?|full|all)([\W_\d].*)?|.*(训练|测试|验证).*"
)
_ID_LINE = re.compile(rb"[A-Za-z_-]{0,8}\d[\d_-]*|[0-9A-Fa-f-]{16,}")
_SHAPE_BYTES, _FEWEST_LINES_OF_A_SHAPE = 2**15, 8
TABLE = "table"
_MOST_CLASS_FILES = 100
_MOST_NUMBERED_CLASSES = 10
_SAMPLE_FILES, _SAMPLE_BYTES = 200, 2000


def is_description(member: Member) -> bool:
    return bool(_DESCRIPTION.fullmatch(member.path.name))


def documents_among(members: Sequence[Member]) -> list[Member]:
    return [member for member in members if member.path.suffix.lower() not in TABLE_ENDINGS | NOT_DATA_ENDINGS]


def classes_of_files(members: Sequence[Member], expected: Expectation | None) -> dict[str, Member]:
    """Name a class after each loose file, as in pos.txt and neg.txt. Empty if the names are not those of classes."""
    files = [member for member in members if not is_description(member)]
    if not 2 <= len(files) <= _MOST_CLASS_FILES or any(len(member.path.parts) > 1 for member in files):
        return {}
    files = _largest_set_alike(files)
    if len(files) < 2:
        return {}
    by_stem = {member.path.stem: member for member in files}
    named = by_stem if len(by_stem) > 1 else {member.path.suffix[1:]: member for member in files}
    is_numbered = len({re.sub(r"\d+", "", name) for name in named}) == 1
    if len(named) < len(files) or any(map(_PART.fullmatch, named)):
        return {}
    if expected is not None:
        return named if set(named) <= set(expected.classes) else {}
    return {} if is_numbered and (len(named) > _MOST_NUMBERED_CLASSES or re.search(r"\d{3}", min(named))) else named


def shape_of(member: Member) -> tuple[str, int]:
    """Tell from its first lines whether a file is a table of so many columns, a list of IDs, or lines of text."""
    lines = [line for line in map(bytes.strip, member.read(_SHAPE_BYTES).splitlines()[:-1]) if line]
    if len(lines) >= _FEWEST_LINES_OF_A_SHAPE:
        if all(map(_ID_LINE.fullmatch, lines[1:])):
            return "IDs", 1
        for separator in (b"\t", b",", b";", b"|"):
            ((count, having),) = Counter(line.count(separator) for line in lines).most_common(1)
            if count and having >= 0.95 * len(lines):
                return TABLE, count + 1
    return "text", 1


def _largest_set_alike(files: Sequence[Member]) -> list[Member]:
    """Keep the files that are of one kind, as those of classes are. A script or a list beside them is of another."""
    has_one_stem = len({member.path.stem for member in files}) == 1
    kinds: dict[object, list[Member]] = defaultdict(list)
    for member in files:
        kinds[has_one_stem or member.path.suffix.lower(), shape_of(member)].append(member)
    return max(kinds.values(), key=lambda alike: sum(member.size for member in alike))


def read_documents(
    name: str, members: Sequence[Member], options: ReadOptions, expected: Expectation | None, progress: Progress
) -> RowSource:
    documents = documents_among(members)
    # Beside the class folders, a loose file is a description of them.
    classed = [member for member in documents if len(member.path.parts) > 1]
    class_files = {} if classed else classes_of_files(documents, expected)
    chosen = classed or list(class_files.values()) or (documents if expected is not None else [])
    if sum(member.size for member in chosen) > limits.MAX_FOLDER_BYTES:
        raise Refusal("folder_too_large", folder=name, megabytes=limits.MAX_FOLDER_BYTES >> 20)
    if not class_files and any(member.size > limits.MAX_CELL_BYTES for member in chosen):
        raise too_long()
    contents = [member.read() for member in progress.part(0.1, 0.8).each(chosen)]
    decoded, encoding = _decode_files(contents, options, progress.part(0.8, 1))
    texts = {str(one.path): text for one, text in zip(chosen, decoded, strict=True) if "\0" not in text.rstrip("\0")}
    columns = _lines_by_class(class_files, texts) if class_files else {FILE: list(texts), TEXT: list(texts.values())}
    if not columns[TEXT]:
        raise Refusal("folder_without_documents", folder=name)
    if classed:
        columns[CLASS] = [path.partition("/")[0] for path in texts]

    notices = list(encoding_notices(encoding, options))
    if class_files:
        notices.append(Notice("lines_by_class_file", {"classes": tuple(class_files)}))
    paths = sorted((member.path for member in members), key=lambda path: (len(path.parts) == 1, path))
    if skipped := tuple(str(path) for path in paths if str(path) not in texts):
        notices.append(Notice("files_skipped", {"files": skipped}))
    if damaged := tuple(path for path, text in texts.items() if "\ufffd" in text):
        notices.append(Notice("files_with_bad_bytes", {"files": damaged}, warning=True))
    batches = one_batch([strings_of(cells) for cells in columns.values()])
    header = Header(0, 1, tuple(columns))
    return RowSource(plain_layout(encoding, options), header, len(columns), batches, tuple(notices), declared=DOCUMENTS)


def _lines_by_class(class_files: dict[str, Member], texts: dict[str, str]) -> dict[str, list[str]]:
    """Make each filled line a document. Files of a single line are documents themselves, and give nothing."""
    lines = {
        label: [line.strip() for line in re.split(r"[\r\n]+", texts.get(str(member.path), "")) if line.strip()]
        for label, member in class_files.items()
    }
    if median(map(len, lines.values())) < 2:
        return {TEXT: [], CLASS: []}
    if any(len(line) > limits.MAX_CELL_BYTES for some in lines.values() for line in some):
        raise too_long()
    return {
        TEXT: [line for some in lines.values() for line in some],
        CLASS: [label for label, some in lines.items() for _ in some],
    }


def _decode_files(contents: list[bytes], options: ReadOptions, progress: Progress) -> tuple[list[str], str]:
    """Decode the files. Those that are not Unicode share one encoding, since a short one alone says too little."""
    encodings = [_unicode_encoding(content) for content in progress.each(contents)]
    others = [content for content, found in zip(contents, encodings, strict=True) if found is None][:_SAMPLE_FILES]
    lines = (line[:_SAMPLE_BYTES] for content in others for line in content.splitlines() if not line.isascii())
    shared = choose_encoding([b"\n".join(lines)], options.encoding)
    texts = []
    for content, found in zip(contents, encodings, strict=True):
        progress.check()
        texts.append(content.decode(found or shared, "replace").removeprefix("\ufeff"))
    return texts, shared


def _unicode_encoding(content: bytes) -> str | None:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    return UTF8 if b"\0" in content or content.decode(UTF8, "ignore").encode() == content else None
