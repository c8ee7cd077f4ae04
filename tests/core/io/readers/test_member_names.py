import io
import struct
import tarfile
import zipfile
import zlib

import pytest

from tests.core.io.opening import cleaned, opened


def windows_zip(path, paths, encoding, *, with_unicode_paths=False):
    """Python would write the names in UTF-8, so stand-ins are written and then overwritten."""
    written = {f"{number:@<{len(one.encode(encoding))}}": one for number, one in enumerate(paths)}
    with zipfile.ZipFile(path, "w") as archive:
        for stand_in, name in written.items():
            entry = zipfile.ZipInfo(stand_in)
            if with_unicode_paths:
                content = struct.pack("<BL", 1, zlib.crc32(name.encode(encoding))) + name.encode()
                entry.extra = struct.pack("<HH", 0x7075, len(content)) + content
            archive.writestr(entry, "some text")
    content = path.read_bytes()
    for stand_in, name in written.items():
        content = content.replace(stand_in.encode(), name.encode(encoding))
    path.write_bytes(content)
    return path


@pytest.mark.parametrize(
    ("encoding", "classes"),
    [
        ("gbk", ["好评", "差评"]),
        ("gbk", ["猫", "狗"]),
        ("big5", ["許可", "體育"]),  # the second byte of 許 is a backslash
        ("cp932", ["良い", "悪い"]),
        ("cp866", ["хорошо", "плохо"]),
        ("cp850", ["positif", "négatif"]),
        ("utf-8", ["好评", "差评"]),
    ],
)
def test_short_folder_names_in_a_code_page(tmp_path, encoding, classes):
    paths = [f"{name}/review_{number}.txt" for name in classes for number in range(4)]
    assert set(cleaned(opened(windows_zip(tmp_path / "a.zip", paths, encoding)), "class")) == set(classes)


def test_the_unicode_names_that_winrar_adds_are_used(tmp_path):
    path = windows_zip(tmp_path / "a.zip", ["ναι/1.txt", "όχι/1.txt"], "cp737", with_unicode_paths=True)
    assert cleaned(opened(path), "class") == ["ναι", "όχι"]


def test_a_tar_file_s_names_in_a_code_page(tmp_path):
    with tarfile.open(tmp_path / "a.tar", "w", format=tarfile.GNU_FORMAT, encoding="gbk") as archive:
        for name in ("好评/1.txt", "差评/1.txt"):
            (entry := tarfile.TarInfo(name)).size = 4
            archive.addfile(entry, io.BytesIO(b"text"))
    assert cleaned(opened(tmp_path / "a.tar"), "class") == ["好评", "差评"]
