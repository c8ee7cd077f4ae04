"""Chooses the encoding of a text, and turns its bytes into UTF-8."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain

import pyarrow as pa

from nbgui.core.messages import Refusal

UTF8 = "utf-8"

# Few candidates give right answers where many do not; the user picks any other encoding.
GUESSED_ENCODINGS = ("gb18030", "cp950", "cp1252", "cp1251", "cp932", "cp949")
_CANDIDATES = ["utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5", "windows-1252", "windows-1251", "cp932", "cp949"]
_WIDEST_FORM = {
    "big5": "cp950",
    "gbk": "gb18030",
    "gb2312": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
    "utf-8-sig": UTF8,
    "ascii": UTF8,
}
_START_BYTES = 2**12
_SAMPLE_BYTES = 2**16
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1a]+")
_NOT_ASCII = re.compile(rb"[\x80-\xff]+")
_ACCENT_IN_A_WORD = re.compile(
    rb"(?<=[A-Za-z]{2})[\x80-\xff](?![\x80-\xff]|[@-~][\x80-\xff])|(?<![\x80-\xff])[\x80-\xff](?=[A-Za-z][a-z])"
)
_FOREIGN_PIECE = re.compile(rb"[^\x00-\x1f,;\"\x80-\xff]{0,20}[\x80-\xff][^\x00-\x1f,;\"]*")


class Undecodable(Exception):
    def __init__(self, offset: int) -> None:
        self.offset = offset
        """Of the first byte that cannot be read."""


def known_encoding(name: str) -> str:
    try:
        "".encode(name)
        found = codecs.lookup(name).name
    except (LookupError, ValueError):
        raise Refusal("unknown_encoding", encoding=name) from None
    return _WIDEST_FORM.get(found, found)


def _has_wide_characters(start: bytes) -> bool:
    """Whether the bytes look like UTF-16, which in Latin script would pass for UTF-8 full of NULs."""
    has_wide_line_ends = 2 * max(start.count(b"\n\0"), start.count(b"\0\n")) > start.count(b"\n") > 1
    has_mark = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return has_mark or has_wide_line_ends or start.count(0) * 5 > len(start) + 10


def is_binary(start: bytes) -> bool:
    """Whether these first bytes of a file have too many control characters to be text."""
    # A run counts once, since exports of fixed width pad their cells with NULs.
    return len(_CONTROL.findall(start)) * 20 > len(start.replace(b"\0", b"")) + 40 or start.count(0) > 0.9 * len(start)


def choose_encoding(blocks: Iterable[bytes], chosen: str | None = None) -> str:
    """Return the encoding of a text: the user's choice, or else a guess from its first block that is not ASCII."""
    blocks = iter(blocks)
    sample = next(blocks, b"")
    is_wide = _has_wide_characters(sample[:_START_BYTES])
    # "UTF-16" leaves the byte order to be found.
    if chosen is not None and not (is_wide and known_encoding(chosen) == "utf-16"):
        return known_encoding(chosen)
    if not is_wide:
        block = next((block for block in chain([sample], blocks) if not block.isascii()), b"")
        if block.startswith(codecs.BOM_UTF8) or _is_mostly_utf8(block):
            return UTF8
        # The raw bytes would drown a file's few Chinese labels in digits.
        lines = (line for line in block.splitlines() if not line.isascii())
        sample = b"\n".join(dict.fromkeys(_FOREIGN_PIECE.findall(b"\n".join(lines)[: 8 * _SAMPLE_BYTES])))
        # On a few accented words, such as "café", the library would as soon say Cyrillic or Big5.
        if 2 * len(_ACCENT_IN_A_WORD.findall(sample)) > len(_NOT_ASCII.findall(sample)):
            return "cp1252"
    import chardet

    return known_encoding(chardet.detect(sample[:_SAMPLE_BYTES], include_encodings=_CANDIDATES)["encoding"] or UTF8)


def _is_mostly_utf8(block: bytes) -> bool:
    """Tell whether a block is UTF-8 but for a few damaged characters, for which the library would rule that out."""
    if _is_utf8(block):
        return True
    text = codecs.getincrementaldecoder(UTF8)("replace").decode(
        block, final=block.endswith(b"\n") or len(block) < _SAMPLE_BYTES
    )
    bad = text.count("\ufffd")
    return not bad or len(text) - len(text.encode("ascii", "ignore")) - bad > 3 * bad


def as_utf8(blocks: Iterable[bytes], encoding: str, replace_bad_bytes: bool) -> Iterator[bytes]:
    decoder = codecs.getincrementaldecoder(encoding)("replace" if replace_bad_bytes else "strict")
    offset = 0
    for block in _then_nothing(blocks):
        pending = decoder.getstate()[0]
        try:
            if encoding == UTF8 and not pending and _is_utf8(block):
                yield block
            else:
                yield decoder.decode(block, final=not block).encode()
        except UnicodeError as error:
            raise Undecodable(offset - len(pending) + getattr(error, "start", 0)) from None
        offset += len(block)


def _then_nothing(blocks: Iterable[bytes]) -> Iterator[bytes]:
    yield from blocks
    yield b""


def _is_utf8(block: bytes) -> bool:
    try:
        as_one_value(block).cast(pa.string())
    except pa.ArrowInvalid:
        return False
    return True


def as_one_value(block: bytes | memoryview) -> pa.BinaryArray:
    """The bytes as an Arrow array of one, without a copy."""
    offsets = pa.py_buffer(bytes(4) + len(block).to_bytes(4, "little"))
    return pa.Array.from_buffers(pa.binary(), 1, [None, offsets, pa.py_buffer(block)])
