"""Merchants and narrations are texts; closed lists and codes are not."""

import numpy as np
import pytest

from nbgui.core.contract.choices import Kind
from tests.building import dataset_of
from tests.short_texts import WORDS, spending

random = np.random.default_rng(0)
SHOPS = [
    f"{brand}({WORDS[branch][:2]}{branch}店)" for branch in range(80) for brand in ("星巴克", "肯德基", "全家", "美团")
]
COLUMNS = {
    "merchants": (spending(800)["text"], Kind.TEXT),
    "numbered": ([f"{('FITCLUB', 'BAKERY', 'CITY TAXI')[row % 3]} {1000 + 7 * row}" for row in range(800)], Kind.TEXT),
    "chinese": (random.choice(SHOPS, 800), Kind.TEXT),
    "closed": (random.choice([f"{WORDS[one % 5]} {WORDS[one]}" for one in range(40)], 800), Kind.CATEGORY),
    "one word": (random.choice(WORDS[:400], 800), Kind.CATEGORY),
    "one stem": ([f"Store {store}" for store in random.integers(0, 400, 800)], Kind.CATEGORY),
    "codes": ([f"{('INV', 'RET', 'EXC')[row % 3]}-{row}" for row in range(800)], Kind.ID),
}


@pytest.mark.parametrize(("cells", "kind"), COLUMNS.values(), ids=COLUMNS)
def test_the_values_decide_under_any_heading(cells, kind):
    assert dataset_of({"q": cells, "class": "AB" * 400}).table["q"].reading.kind is kind
