"""Tables of many shapes, each with a known rule. A shape takes a random generator and a number of rows."""

import numpy as np

MANY = 40
"""Classes, in the shapes that have small ones."""


def _table(labels, **columns):
    cells = {name: ["" if cell != cell else str(cell) for cell in column] for name, column in columns.items()}
    return cells | {"class": [f"k{label}" for label in labels]}


def _numbered(matrix):
    return {f"x{index}": column.round(2) for index, column in enumerate(matrix.T)}


def _fixed():
    """The generator of whatever the past and the new rows share."""
    return np.random.default_rng(99)


def bells(random, rows):
    labels = random.integers(0, 3, rows)
    return _table(labels, **_numbered(random.normal(_fixed().normal(0, 1, (3, 4))[labels])))


def skewed(random, rows):
    labels = random.integers(0, 2, rows)
    return _table(labels, **_numbered(random.lognormal(labels[:, None] * [1, 0.5, 0], 1.5)))


def far_frauds(random, rows):
    is_fraud = np.arange(rows) % 100 == 0
    amount = np.where(is_fraud, random.uniform(3000, 9000, rows), random.uniform(5, 120, rows)).round(2)
    return _table(is_fraud * 1, amount=amount, channel=random.choice(["web", "shop", "phone"], rows))


def small_classes(random, rows, classes=MANY, columns=4):
    labels = np.arange(rows) % classes
    return _table(labels, **_numbered(random.normal(_fixed().normal(0, 4, (classes, columns))[labels])))


def small_classes_of_unequal_spread(random, rows):
    labels, fixed = np.arange(rows) % MANY, _fixed()
    means, spreads = fixed.normal(0, 2, (MANY, 4)), fixed.lognormal(-1, 1.5, (MANY, 1))
    return _table(labels, **_numbered(random.normal(means[labels], spreads[labels])))


def small_classes_of_whole_numbers(random, rows):
    labels = np.arange(rows) % MANY
    return _table(labels, **_numbered(random.normal(_fixed().normal(30, 5, (MANY, 4))[labels]).round()))


def small_classes_of_skewed_numbers(random, rows):
    labels = np.arange(rows) % MANY
    return _table(labels, **_numbered(random.lognormal(_fixed().normal(5, 1.5, (MANY, 4))[labels], 0.25)))


def small_classes_of_categories(random, rows):
    labels = np.arange(rows) % MANY
    own = _fixed().integers(0, 12, (MANY, 4))[labels]
    values = np.where(random.random(own.shape) < 0.85, own, random.integers(0, 12, own.shape))
    return _table(
        labels, **{f"q{index}": np.char.add("v", column.astype(str)) for index, column in enumerate(values.T)}
    )


def spread_alone(random, rows):
    labels = random.integers(0, 2, rows)
    return _table(labels, **_numbered(random.normal(0, 1 + 2 * labels[:, None] * np.ones(3))))


def many_weak_columns(random, rows):
    labels = random.integers(0, 2, rows)
    return _table(labels, **_numbered(random.normal(0.3 * labels[:, None] * np.ones(40))))


def copies(random, rows):
    labels = random.integers(0, 2, rows)
    signal = random.normal(labels)[:, None] + random.normal(0, 0.1, (rows, 5))
    return _table(labels, other=random.normal(1.5 * labels).round(2), **_numbered(signal))


def codes(random, rows):
    shops = random.integers(0, 40, rows)
    labels = np.where(random.random(rows) < 0.9, _fixed().integers(0, 6, 40)[shops], random.integers(0, 6, rows))
    return _table(labels, shop=_fixed().permutation(9000)[shops] + 1000, age=random.integers(18, 80, rows))


def look_up(random, rows):
    items = np.minimum(random.zipf(1.3, rows), 150) - 1
    labels = _fixed().integers(0, 30, 150)[items]
    return _table(labels, item=np.char.add("i", items.astype(str)), price=random.lognormal(3, 1, rows).round(2))


def telling_blanks(random, rows):
    labels = random.integers(0, 2, rows)
    is_blank = random.random(rows) < np.where(labels, 0.8, 0.1)
    income = np.where(is_blank, np.nan, random.normal(50, 10, rows).round(1))
    return _table(labels, income=income, age=random.integers(18, 80, rows))


def idle_blanks(random, rows):
    labels = random.integers(0, 2, rows)
    numbers = random.normal(labels[:, None] * np.ones(4))
    return _table(labels, **_numbered(np.where(random.random(numbers.shape) < 0.4, np.nan, numbers)))


def noise(random, rows):
    labels = (random.random(rows) < 0.2) * 1
    tag = np.char.add("t", random.integers(0, 60, rows).astype(str))
    return _table(labels, tag=tag, **_numbered(random.normal(0, 1, (rows, 6))))


OF_SMALL_CLASSES = (
    small_classes,
    small_classes_of_unequal_spread,
    small_classes_of_whole_numbers,
    small_classes_of_skewed_numbers,
    small_classes_of_categories,
)
OF_FEW_CLASSES = (
    bells,
    skewed,
    far_frauds,
    spread_alone,
    many_weak_columns,
    copies,
    telling_blanks,
    idle_blanks,
    noise,
)
