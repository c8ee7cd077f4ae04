"""A file, a member of an archive or pasted text: as bytes, or as pieces of UTF-8."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import Path
from typing import BinaryIO, Self

from nbgui.core.contract.choices import ENCODINGS, ReadOptions
from nbgui.core.contract.messages import Notice, Refusal
from nbgui.core.data import limits
from nbgui.core.data.fixes import reading_fix
from nbgui.core.io.readers.encodings import GUESSED_ENCODINGS, UTF8, Undecodable, as_utf8, choose_encoding
from nbgui.core.io.readers.records import count_lines
from nbgui.core.runtime.progress import Cancelled, Progress

_LONGEST_LINE_FINISHED = 2**12
_ENCODINGS_OFFERED = 3
_END_OF_FILE_MARKS = b"\x1a\x00"


@dataclass(frozen=True)
class SourceFile:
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
        with self.open() as stream:
            pieces = as_utf8(self._blocks(stream, piece_bytes), self.encoding, self.replace_bad_bytes)
            for number, piece in enumerate(pieces):
                done = stream.tell() / max(self.size, 1)
                piece = piece.removeprefix(codecs.BOM_UTF8) if number == 0 else piece
                yield (piece.rstrip(_END_OF_FILE_MARKS) if done >= 1 else piece), min(done, 1)

    def start(self, size: int) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def with_encoding(self, options: ReadOptions, progress: Progress) -> Self:
        def blocks(stream: BinaryIO) -> Iterator[bytes]:
            for block in self._blocks(stream, limits.BLOCK_BYTES):
                progress.check()
                yield block

        with self.open() as stream:
            encoding = choose_encoding(blocks(stream), options.encoding)
        return replace(self, encoding=encoding, replace_bad_bytes=options.replace_bad_bytes)

    def whole_text(self) -> bytes:
        """Return all the text in UTF-8, for a format that cannot be read in pieces."""
        self.refuse_past(limits.LARGEST_HELD_BYTES)
        return b"".join(piece for piece, _ in self.pieces(limits.BLOCK_BYTES))

    def refuse_past(self, limit: int) -> None:
        if self.size > limit:
            raise Refusal("file_too_large", file=self.name, megabytes=limit >> 20)

    def encoding_notices(self, options: ReadOptions) -> tuple[Notice, ...]:
        if options.replace_bad_bytes:
            return (Notice("bad_bytes_replaced"),)
        return encoding_notices(self.encoding, options)

    def refusal(self, error: Undecodable, options: ReadOptions) -> Refusal:
        size, lines, earlier = limits.BLOCK_BYTES, 1, b""
        with self.open() as stream:
            sizes = [size] * (error.offset // size) + [error.offset % size]
            for piece in as_utf8(map(stream.read, sizes), self.encoding, replace_bad_bytes=True):
                lines += count_lines(piece) - (earlier.endswith(b"\r") and piece.startswith(b"\n"))
                earlier = piece
        fix = reading_fix("replace_bad_bytes", options, encoding=self.encoding, replace_bad_bytes=True)
        encoding = ENCODINGS.get(self.encoding, self.encoding)
        return Refusal("bad_bytes", fixes=(fix,), file=self.name, line=lines, encoding=encoding)

    def open(self) -> BinaryIO:
        return BytesIO(self.content) if isinstance(self.content, bytes) else self.content.open("rb")

    def _blocks(self, stream: BinaryIO, size: int) -> Iterator[bytes]:
        while True:
            start = stream.tell()
            # A short remainder goes with the block before it, so that the last block is never a few lines only.
            end = stream.seek(start + (size if self.size - start > size * 5 // 4 else 2 * size))
            end += len(stream.readline(_LONGEST_LINE_FINISHED))  # ending on a whole line spares a copy later
            stream.seek(start)
            if not (block := stream.read(end - start)):
                return
            yield block


def encoding_notices(encoding: str, options: ReadOptions) -> tuple[Notice, ...]:
    """Name a guessed encoding that is not Unicode, with the likeliest others as fixes."""
    if options.encoding is not None or encoding.startswith("utf"):
        return ()
    others = [name for name in GUESSED_ENCODINGS[:_ENCODINGS_OFFERED] if name != encoding]
    fixes = tuple(reading_fix("use_encoding", options, {"encoding": ENCODINGS[name]}, encoding=name) for name in others)
    return (Notice("encoding_guessed", {"encoding": ENCODINGS.get(encoding, encoding)}, fixes=fixes),)


@contextmanager
def refusing_damage(file: SourceFile, format_name: str) -> Iterator[None]:
    """Turn whatever a format's library raises into a refusal that names the file."""
    try:
        yield
    except (Refusal, Cancelled, Undecodable, KeyboardInterrupt, PermissionError, FileNotFoundError, GeneratorExit):
        raise
    except BaseException as error:  # A panic in a Rust library is no Exception.
        raise Refusal("file_damaged", file=file.name, format=format_name) from error
