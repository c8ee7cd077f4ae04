"""Classifying a table, with what each row's note should say."""

from dataclasses import dataclass

import numpy as np

from nbgui.core.arrays import Ints
from nbgui.core.cases import Cases
from nbgui.core.choices import Kind
from nbgui.core.classifier import Classifier
from nbgui.core.decisions import Answers, posterior
from nbgui.core.likelihoods.base import Mention
from nbgui.core.progress import Progress
from nbgui.core.table import Table


@dataclass(frozen=True)
class Remark:
    """Something to say about some rows, in general or about values that they hold."""

    code: str
    about: Ints | Mention


@dataclass(frozen=True, eq=False)
class Classified:
    classifier: Classifier
    table: Table
    answers: Answers
    remarks: tuple[Remark, ...]


def classify_table(classifier: Classifier, table: Table, progress: Progress) -> Classified:
    cases = Cases(table, progress=progress)
    answers = classifier.classify(cases, progress.part(0, 0.8))
    impossible = np.flatnonzero(answers.chosen < 0)
    by_prior = (answers.probabilities == posterior(classifier.start[:, None])).all(0)
    remarks = [
        Remark("no_answer", impossible),
        Remark("tie", np.flatnonzero(answers.tied)),
        Remark("unsure", np.flatnonzero(answers.unsure)),
        Remark("prior_only", np.flatnonzero(by_prior)),
    ]
    named: set[str] = set()
    for term in progress.part(0.8, 1).each(range(len(classifier.terms))):
        likelihood = classifier.likelihood(term)
        for mention in likelihood.vetoes(cases[impossible]) if len(impossible) else []:
            remarks.append(Remark("rules_out", Mention(mention.column, impossible[mention.rows], mention.values)))
        # Several terms may read one column; its unseen values are named once.
        for mention in likelihood.unseen(cases):
            if mention.column not in named and len(mention.rows):
                named.add(mention.column)
                is_text = table[mention.column].reading.kind is Kind.TEXT
                remarks.append(Remark("unseen_words" if is_text else "unseen_value", mention))
    for name in filter(table.columns.__contains__, classifier.columns):
        if len(rows := np.flatnonzero(table[name].unreadable)):
            cells = table[name].texts.take(rows).combine_chunks()
            remarks.append(Remark("unreadable", Mention(name, rows, cells)))
    return Classified(classifier, table, answers, tuple(remarks))
