"""Arrow's first array imports pandas if that is installed. That takes as long as a small job, for nothing."""

import sys

import pyarrow as pa


class _NoPandas:
    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


def start_arrow_without_pandas() -> None:
    """Arrow looks only once, so pandas can still be imported afterwards."""
    sys.meta_path.insert(0, finder := _NoPandas())
    try:
        pa.array([])
    finally:
        sys.meta_path.remove(finder)
