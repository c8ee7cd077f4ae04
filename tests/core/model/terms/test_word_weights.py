"""The word weights must reach the optimum on many texts of uneven classes too."""

import numpy as np
from scipy.sparse import csr_array
from sklearn.svm import LinearSVC

from nbgui.core.data.cases import Examples
from nbgui.core.data.cells.strings import strings_of
from nbgui.core.data.table import Table
from nbgui.core.data.values import Bag
from nbgui.core.model.terms.word_weights import fit_word_weights
from nbgui.core.runtime.progress import Progress

CLASSES, WORDS, LENGTH = 20, 3000, 8


def texts(rows, seed):
    """Words follow Zipf's law, and so do classes. A quarter of a text's words are moved by its class."""
    random = np.random.default_rng(seed)
    labels = random.zipf(1.5, rows) % CLASSES
    words = (random.zipf(1.3, (rows, LENGTH)) + 97 * labels[:, None] * (random.random((rows, LENGTH)) < 0.25)) % WORDS
    places = (np.arange(rows, dtype=np.int32).repeat(LENGTH), words.ravel().astype(np.int32))
    return csr_array((np.full(words.size, LENGTH**-0.5), places), shape=(rows, WORDS)), labels


def test_many_uneven_classes_are_learned_as_well_as_by_scikit_learn():
    (known, labels), (new, truth) = texts(20_000, 0), texts(5000, 1)
    classes = strings_of(map(str, range(CLASSES)))
    examples = Examples(Table({}, np.arange(len(labels))), classes=classes, labels=labels)
    weights = fit_word_weights(examples, Bag(known, strings_of(map(str, range(WORDS))), labels >= 0), Progress())

    # The model fits the classes' offsets later, so each side gets the same second stage.
    def accuracy(by_word):
        return LinearSVC().fit(known @ by_word.T, labels).score(new @ by_word.T, truth)

    assert accuracy(weights) > accuracy(LinearSVC().fit(known, labels).coef_) - 0.01
