"""Decodes the names of an archive's files, which Windows writes in a code page that the archive does not state."""

import re
import struct
import zipfile
import zlib
from collections.abc import Sequence

from nbgui.core.io.readers.encodings import UTF8, known_encoding

_HAS_UTF8_NAME = 0x800
_UNICODE_PATH_FIELD = 0x7075
# These are the console's code pages, which differ from those of text files in Russia and in the West.
_CODE_PAGES = ("gb18030", "big5", "cp932", "cp949", "cp866", "cp850")
_ENDING = re.compile(rb"\.\w{1,7}$")


def zip_names(entries: Sequence[zipfile.ZipInfo]) -> list[str]:
    # `filename` has been altered, in a way that depends on the system and on Python's version.
    stated = [entry.orig_filename if entry.flag_bits & _HAS_UTF8_NAME else _unicode_path(entry) for entry in entries]
    written = [entry.orig_filename.encode("cp437") for entry, name in zip(entries, stated, strict=True) if not name]
    guessed = iter(decode_names(written))
    return [(name or next(guessed)).replace("\\", "/") for name in stated]


def decode_names(paths: Sequence[bytes]) -> list[str]:
    """Decode paths in the one encoding that suits them all."""
    try:
        return [path.decode(UTF8) for path in paths]
    except UnicodeDecodeError:
        import chardet

    # Each name counts once and without its ending, or a few Chinese characters drown among the ASCII ones.
    parts = dict.fromkeys(_ENDING.sub(b"", part) for path in paths for part in path.split(b"/") if not part.isascii())
    guess = chardet.detect(b"\n".join(parts), include_encodings=_CODE_PAGES, no_match_encoding=_CODE_PAGES[0])
    encoding = known_encoding(guess["encoding"] or _CODE_PAGES[0])
    return [path.decode(encoding, "replace") for path in paths]


def _unicode_path(entry: zipfile.ZipInfo) -> str | None:
    """Return the UTF-8 name that WinRAR and 7-Zip add, unless the file has been renamed since."""
    fields = entry.extra
    while len(fields) >= 4:
        field, size = struct.unpack("<HH", fields[:4])
        content, fields = fields[4 : 4 + size], fields[4 + size :]
        if field == _UNICODE_PATH_FIELD:
            start = struct.pack("<BL", 1, zlib.crc32(entry.orig_filename.encode("cp437")))
            return content.removeprefix(start).decode(UTF8, "replace") if content.startswith(start) else None
    return None
