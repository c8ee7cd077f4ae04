"""Bytes in any encoding as UTF-8."""

import codecs
import re
from collections.abc import Iterable, Iterator

import pyarrow as pa

from nbgui.core.messages import Refusal

UTF8 = "utf-8"

# Few candidates give right answers where many do not; the user picks any other encoding.
_CANDIDATES = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5", "windows-1252"]
_WIDEST_FORM = {
    "big5": "cp950",
    "big5hkscs": "cp950",
    "gbk": "gb18030",
    "gb2312": "gb18030",
    "utf-8-sig": UTF8,
    "ascii": UTF8,
}
_SAMPLE_BYTES = 2**16
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1a]+")
_FOREIGN_PIECE = re.compile(rb"[^\x00-\x1f,;\"\x80-\xff]{0,20}[\x80-\xff][^\x00-\x1f,;\"]*")


class Undecodable(Exception):
    def __init__(self, chunk: bytes, offset: int) -> None:
        self.chunk = chunk
        """Bytes around the first that cannot be read."""
        self.offset = offset
        """Of that byte in the source."""


def known_encoding(name: str) -> str:
    try:
        "".encode(name)
        found = codecs.lookup(name).name
    except (LookupError, ValueError):
        raise Refusal("unknown_encoding", encoding=name) from None
    return _WIDEST_FORM.get(found, found)


def has_wide_characters(start: bytes) -> bool:
    """Whether the bytes look like UTF-16, which in Latin script would pass for UTF-8 full of NULs."""
    has_wide_line_ends = 2 * max(start.count(b"\n\0"), start.count(b"\0\n")) > start.count(b"\n") > 1
    has_mark = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return has_mark or has_wide_line_ends or start.count(0) * 5 > len(start) + 10


def is_binary(start: bytes) -> bool:
    # A run counts once, since exports of fixed width pad their cells with NULs.
    return len(_CONTROL.findall(start)) * 20 > len(start.replace(b"\0", b"")) + 40 or start.count(0) > 0.9 * len(start)


def detected_encoding(chunk: bytes) -> str | None:
    """Guess the encoding of the bytes. None if they are not text."""
    import chardet

    sample = chunk[:_SAMPLE_BYTES]
    if not has_wide_characters(sample):
        # The raw bytes would drown a file's few Chinese labels in digits.
        sample = b"\n".join(dict.fromkeys(_FOREIGN_PIECE.findall(chunk[: 8 * _SAMPLE_BYTES])))[:_SAMPLE_BYTES]
    found = chardet.detect(sample, include_encodings=_CANDIDATES)["encoding"]
    return known_encoding(found) if found else None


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
            chunk, start = pending + block, getattr(error, "start", 0)
            line_start = chunk.rfind(b"\n", 0, max(start - _SAMPLE_BYTES, 0)) + 1
            raise Undecodable(chunk[line_start:], offset - len(pending) + start) from None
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
