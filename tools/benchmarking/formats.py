"""Writes the first rows of a dataset in the other formats that the program reads."""

import gzip
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyreadstat

from nbgui.core.contract.choices import Kind
from nbgui.core.data.dataset import Dataset


def written(dataset: Dataset, rows: int, folder: Path) -> Iterator[tuple[str, Path]]:
    """Yield each format's name and its file."""
    columns = {
        name: column.numbers[:rows] if column.reading.kind is Kind.NUMBER else column.cells[:rows].cast(pa.string())
        for name, column in dataset.table.columns.items()
    }
    frame: pd.DataFrame = pa.table(columns).to_pandas()
    writers = {
        ("gzip", "csv.gz"): lambda path: path.write_bytes(gzip.compress(frame.to_csv(index=False).encode(), 1)),
        ("Parquet", "parquet"): frame.to_parquet,
        ("JSON Lines", "jsonl"): lambda path: frame.to_json(path, orient="records", lines=True),
        ("SPSS", "sav"): lambda path: pyreadstat.write_sav(frame, path),
        ("a web table", "html"): lambda path: path.write_text(_html(frame), encoding="utf-8"),
        ("ARFF", "arff"): lambda path: path.write_text(_arff(frame), encoding="utf-8"),
    }
    for (name, ending), write in writers.items():
        write(path := folder / f"some.{ending}")
        yield name, path


def _html(frame: pd.DataFrame) -> str:
    rows = (f"<tr><td>{line.replace(',', '</td><td>')}</td></tr>" for line in frame.to_csv(index=False).splitlines())
    return f"<html><body><table>{''.join(rows)}</table></body></html>"


def _arff(frame: pd.DataFrame) -> str:
    kinds = {name: "numeric" if dtype.kind == "f" else "string" for name, dtype in frame.dtypes.items()}
    attributes = "".join(f"@attribute {name} {kind}\n" for name, kind in kinds.items())
    return f"@relation data\n{attributes}@data\n{frame.to_csv(index=False, header=False)}"
