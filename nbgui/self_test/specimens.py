"""One tiny table in every format that needs a library or a reader of its own, for the self-test and the fuzzer."""

import bz2
import gzip
import json
import lzma
import tarfile
import zipfile
from io import BytesIO
from pathlib import Path

import pyarrow as pa

from nbgui.core.data.dataset import Dataset

SIZES = [1.5, 2.25, 3.5, 4.75]
CLASSES = ["lime", "pear", "lime", "pear"]

_FILES = Path(__file__).with_name("files")
"""The same table in the formats that only a data frame library or ReadStat can write."""


def specimens() -> dict[str, bytes]:
    """Return the content of each file, by its name."""
    from pyarrow.parquet import write_table

    rows = list(zip(SIZES, CLASSES, strict=True))

    def lines(head: str, row: str) -> bytes:
        return (head + "".join(row.format(size=size, name=name) + "\n" for size, name in rows)).encode()

    csv = lines("size,class\n", "{size},{name}")
    parquet = BytesIO()
    write_table(pa.table({"size": SIZES, "class": CLASSES}), parquet)
    return {
        **{path.name: path.read_bytes() for path in sorted(_FILES.iterdir())},
        "fruit.parquet": parquet.getvalue(),
        "fruit.json": json.dumps({"data": [{"size": size, "class": name} for size, name in rows]}).encode(),
        "fruit.jsonl": lines("", '{{"size": {size}, "class": "{name}"}}'),
        "web page.xls": lines("<table><tr><th>size<th>class", "<tr><td>{size}<td rowspan=1>{name}"),
        "fruit.arff": lines(
            "@relation a\n@attribute size real\n@attribute class {lime,pear}\n@data\n", "{size},{name}"
        ),
        "fruit.tab": lines("size\tclass\nc\td\n\tclass\n", "{size}\t{name}"),
        "fasttext.txt": lines("", "__label__{name} about {size} cm long"),
        "cyrillic.csv": csv.decode().replace("size", "размер плода в сантиметрах").encode("cp1251"),
        "fruit.csv.gz": gzip.compress(csv),
        "fruit.csv.bz2": bz2.compress(csv),
        "fruit.csv.xz": lzma.compress(csv),
        "fruit.zip": _zipped("fruit.csv", csv),
        "fruit.tar": _tarred("fruit.csv", csv),
    }


def class_cells(dataset: Dataset) -> list[str]:
    target = dataset.schema.target
    return [] if target is None else list(dataset.table[target].cleaned.to_pylist())


def _zipped(name: str, content: bytes) -> bytes:
    result = BytesIO()
    with zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return result.getvalue()


def _tarred(name: str, content: bytes) -> bytes:
    result, entry = BytesIO(), tarfile.TarInfo(name)
    entry.size = len(content)
    with tarfile.open(fileobj=result, mode="w") as archive:
        archive.addfile(entry, BytesIO(content))
    return result.getvalue()
