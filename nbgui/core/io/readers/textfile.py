"""A text file, or pasted text, as pieces of UTF-8."""

import codecs
from collections.abc import Iterator
from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import Path
from typing import BinaryIO, Self

from nbgui.core.choices import ENCODINGS, ReadOptions
from nbgui.core.data import limits
from nbgui.core.data.fixes import reading_fix
from nbgui.core.io.readers.encodings import UTF8, Undecodable, as_utf8, detected_encoding
from nbgui.core.io.readers.records import count_lines
from nbgui.core.messages import Refusal

_LONGEST_LINE_FINISHED = 2**12
_END_OF_FILE_MARKS = b"\x1a\x00"


@dataclass(frozen=True)
class TextFile:
    content: Path | bytes
    name: str
    """Empty for pasted text."""
    size: int
    encoding: str = UTF8
    replace_bad_bytes: bool = False

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()

    def pieces(self, piece_bytes: int) -> Iterator[tuple[bytes, float]]:
        """Yield pieces of UTF-8, each with the share of the file read so far. Raises `Undecodable`."""
        with self._open() as stream:
            for number, piece in enumerate(
                as_utf8(self._blocks(stream, piece_bytes), self.encoding, self.replace_bad_bytes)
            ):
                done = stream.tell() / max(self.size, 1)
                piece = piece.removeprefix(codecs.BOM_UTF8) if number == 0 else piece
                yield (piece.rstrip(_END_OF_FILE_MARKS) if done >= 1 else piece), min(done, 1)

    def start(self, size: int) -> bytes:
        with self._open() as stream:
            return stream.read(size)

    def in_encoding_of(self, chunk: bytes) -> Self:
        encoding = detected_encoding(chunk)
        if encoding is None:
            raise Refusal("not_text", file=self.name)
        return replace(self, encoding=encoding)

    def refusal(self, error: Undecodable, options: ReadOptions) -> Refusal:
        size, lines, earlier = limits.BLOCK_BYTES, 1, b""
        with self._open() as stream:
            sizes = [size] * (error.offset // size) + [error.offset % size]
            for piece in as_utf8(map(stream.read, sizes), self.encoding, replace_bad_bytes=True):
                lines += count_lines(piece) - (earlier.endswith(b"\r") and piece.startswith(b"\n"))
                earlier = piece
        fix = reading_fix("replace_bad_bytes", options, encoding=self.encoding, replace_bad_bytes=True)
        encoding = ENCODINGS.get(self.encoding, self.encoding)
        return Refusal("bad_bytes", fixes=(fix,), file=self.name, line=lines, encoding=encoding)

    def _open(self) -> BinaryIO:
        return BytesIO(self.content) if isinstance(self.content, bytes) else self.content.open("rb")

    def _blocks(self, stream: BinaryIO, size: int) -> Iterator[bytes]:
        # A short remainder goes with the block before it, so that the last block is never a few lines only.
        while block := stream.read(size if self.size - stream.tell() > size * 5 // 4 else 2 * size):
            # Ending on a whole line spares a copy later.
            yield block + stream.readline(_LONGEST_LINE_FINISHED)
