"""What cannot fit in memory is refused before the work, with its cause and a remedy."""

import numpy as np

from nbgui.core.contract.settings import Settings, Validation, Variant
from nbgui.core.data.cases import TrainingData
from nbgui.core.fitting import footprint
from nbgui.core.fitting.sampling import sample_limit
from nbgui.core.model import classifier
from nbgui.core.runtime.progress import Progress
from nbgui.core.workflows.validate import validate
from tests.building import dataset_of, model_of, probabilities_of, refused

TABLE = {"x": np.arange(100) / 7, "y": np.arange(100) % 13 / 3, "class": np.arange(100) % 10}


def test_counts_past_the_limit_are_refused(monkeypatch):
    dataset = dataset_of(TABLE)
    monkeypatch.setattr(footprint, "MOST_COUNT_BYTES", 2 * 10 * 3 * 8)
    assert model_of(dataset).columns == ("x", "y")
    with refused("too_many_counts", "2 columns in 10 classes"):
        model_of(dataset, variant=Variant.KERNEL)
    with refused("too_many_counts", "merge rare classes"):
        validate(dataset, Settings(Variant.STANDARD), Validation(), Progress())


def test_probabilities_past_the_limit_are_refused(monkeypatch):
    model = model_of(dataset_of(TABLE))
    monkeypatch.setattr(classifier, "MOST_PROBABILITIES", 30)
    assert probabilities_of(model, {"x": [1, 2, 3]}).shape == (3, 10)
    with refused("too_many_probabilities", "at most 3 rows"):
        probabilities_of(model, {"x": [1, 2, 3, 4]})


def test_the_search_takes_fewer_rows_where_the_classes_are_very_many():
    many = dataset_of({"x": np.arange(6000) / 7, "class": [f"c{row % 1500}" for row in range(6000)]})
    limits = [sample_limit(TrainingData(dataset)) for dataset in (dataset_of(TABLE), many)]
    assert limits == [40_000, 8000]
