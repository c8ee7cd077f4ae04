"""A search winner of release 1.0 is counted and saved as joint tables, and answers as tables of points.

Points cannot be turned back into counts, so the joint tables are kept for saving and for adding rows.
"""

from dataclasses import replace

import numpy as np
from msgspec.structs import replace as replace_fields

from nbgui.core.model.classifier import Classifier
from nbgui.core.model.merging import merge_joint_tables
from nbgui.core.model.terms.joint import Joint


def with_merged_tables(classifier: Classifier) -> Classifier:
    """Replace a classifier's joint tables, if it has any, by one table of points for each set of columns."""
    terms, statistics, tuning = classifier.terms, classifier.statistics, classifier.tuning
    joint = {place: term for place, term in enumerate(terms) if isinstance(term, Joint)}
    if not joint:
        return classifier
    if tuning is None:
        raise ValueError("joint tables need weights")
    parts = [(term, statistics.terms[place], tuning.weights[place]) for place, term in joint.items()]
    tables, counts = zip(*merge_joint_tables(parts, statistics.classes, classifier.settings.smoothing), strict=True)
    others = [place for place in range(len(terms)) if place not in joint]
    weights = np.vstack([tuning.weights[others], np.ones((len(tables), len(statistics.classes)))])
    return replace(
        classifier,
        terms=(*(terms[place] for place in others), *tables),
        statistics=replace_fields(statistics, terms=(*(statistics.terms[place] for place in others), *counts)),
        tuning=replace_fields(tuning, weights=weights),
        merged_from=classifier,
    )


def as_counted(classifier: Classifier) -> Classifier:
    """Undo `with_merged_tables`, keeping any change to the settings. The result can count rows, but not answer."""
    if (source := classifier.merged_from) is None:
        return classifier
    return replace(classifier, terms=source.terms, statistics=source.statistics, tuning=source.tuning, merged_from=None)
