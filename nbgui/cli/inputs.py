"""Opens the files that a command names, and guards the one that it writes."""

import os
from argparse import Namespace
from pathlib import Path

from nbgui.cli import options as given
from nbgui.core.choices import MODEL_ENDING, Source
from nbgui.core.data.dataset import Dataset
from nbgui.core.fitting.plan import check_families
from nbgui.core.io.open import open_dataset
from nbgui.core.messages import Refusal
from nbgui.core.runtime.progress import Progress
from nbgui.core.settings import Settings
from nbgui.core.storage.model_file import load_model


def open_with_settings(options: Namespace, progress: Progress) -> tuple[Dataset, Settings]:
    settings = given.settings(options)
    dataset = open_dataset(Source(options.data), given.data_choices(options), progress)
    check_families(dataset.schema, settings)
    return dataset, settings


def refuse_replacing_other_files(output: Path) -> None:
    """A model may have any name, but a slip such as `-o test.csv` must not destroy data."""
    if output.suffix.lower() != MODEL_ENDING and os.path.isfile(output):  # noqa: PTH113 (Path.is_file can raise)
        try:
            load_model(output)
        except Refusal:
            raise Refusal("wrong_ending", file=output.name, endings=(MODEL_ENDING,)) from None
