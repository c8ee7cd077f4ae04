"""Chooses the encoding of a text, and turns its bytes into UTF-8."""

import codecs
import re
from collections.abc import Iterable, Iterator

import pyarrow as pa

from nbgui.core.contract.messages import Refusal

UTF8 = "utf-8"

# Few candidates give right answers where many do not; the user picks any other encoding.
GUESSED_ENCODINGS = ("gb18030", "cp950", "cp1252", "cp1251", "cp932", "cp949")
_UTF16 = ["utf-16", "utf-16-le", "utf-16-be"]
_CANDIDATES = [UTF8, *_UTF16, "gb18030", "big5", "windows-1252", "windows-1251", "cp932", "cp949"]
_WIDEST_FORM = {
    "big5": "cp950",
    "gbk": "gb18030",
    "gb2312": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
    "utf-8-sig": UTF8,
    "ascii": UTF8,
}
_SEARCHED_BYTES, _MOST_PLAIN_WORDS = 2**19, 40
_SAMPLE_BYTES = 2**10  # little, so that a damaged character further on is reported instead of ruling out UTF-8
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1a]+")
_PLAIN_WORD = re.compile(rb"(?<![A-Za-z\x80-\xff])[A-Za-z]{2,15}(?![A-Za-z\x80-\xff])")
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


def is_binary(start: bytes) -> bool:
    """Whether these first bytes of a file have too many control characters to be text."""
    # A run counts once, since exports of fixed width pad their cells with NULs.
    characters = len(start.replace(b"\0", b"").replace("\ufffd".encode(), b"?"))
    return len(_CONTROL.findall(start)) * 20 > characters + 40 or start.count(0) > 0.9 * len(start)


def choose_encoding(blocks: Iterable[bytes], chosen: str | None = None) -> str:
    """Return the encoding of a text: the user's choice, or else chardet's guess."""
    named = chosen and known_encoding(chosen)
    if named and named != "utf-16":  # which leaves the byte order open
        return named
    block = next((block for block in blocks if not block.isascii() or b"\0" in block), b"")
    if not named and b"\0" not in block and _is_utf8(block):  # spares the library's 50 ms of loading
        return UTF8
    import chardet

    candidates, default = (_UTF16, named) if named else (_CANDIDATES, UTF8)
    guess = chardet.detect(
        _sample(block),
        max_bytes=_SAMPLE_BYTES,
        include_encodings=candidates,
        no_match_encoding=default,
        empty_input_encoding=default,
    )
    return known_encoding(guess["encoding"] or default)


def _sample(block: bytes) -> bytes:
    """Take the distinct cells that are not ASCII, and a plain word of the text for each ASCII character in them.

    So "café" is judged among English words, while an English heading cannot drown a few Chinese labels.
    """
    if b"\0" in block[:_SAMPLE_BYTES]:  # UTF-16 cannot be cut at single bytes
        return block
    foreign = b"\n".join(line for line in block.splitlines() if not line.isascii())[:_SEARCHED_BYTES]
    cells = dict.fromkeys(_FOREIGN_PIECE.findall(foreign))
    wanted = min(len(b"".join(cells).decode("ascii", "ignore")), _MOST_PLAIN_WORDS)
    words = list(dict.fromkeys(_PLAIN_WORD.findall(block[:_SEARCHED_BYTES])))[:wanted]
    return b"\n".join([b" ".join(words), *cells, b""])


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
