"""A notice is the same before and after it is stored."""

import msgspec
import numpy as np

from nbgui.core.contract.messages import Notice
from nbgui.core.contract.settings import Settings
from nbgui.core.project.document.saved_notices import SavedNotice


def test_a_saved_notice_equals_what_is_read_back():
    parameters = {"columns": ("age", "sex"), "rows": np.int64(3), "recipe": Settings(), "cause": Notice("one_class")}
    saved = SavedNotice.of(Notice("search_chose", parameters))
    read = msgspec.json.decode(msgspec.json.encode(saved), type=SavedNotice)
    assert read == saved
    assert read.notice().parameters == parameters | {"columns": ["age", "sex"]}
