import csv
import io
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nbgui.core.contract.choices import DataChoices, ReadOptions, Source
from nbgui.core.data import limits
from nbgui.core.io.open import open_dataset
from nbgui.core.runtime.progress import Progress
from tests.core.io.opening import names, notice, opened, rows

ANY_CELL = st.text(st.sampled_from("ab é中,;\t|\"\n\r'0."), max_size=8)
SEPARATORS = st.sampled_from(",;\t|")
LINE_ENDS = st.sampled_from(["\n", "\r\n", "\r"])
QUOTING = st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
examples = settings(max_examples=80, deadline=None, derandomize=True, database=None)


def written(table, separator, line_end, quoting):
    lines = []
    for row in table:
        line = io.StringIO()
        csv.writer(line, delimiter=separator, quoting=quoting).writerow(row)
        lines.append(line.getvalue().removesuffix("\r\n"))
    return line_end.join(lines)


@examples
@given(
    st.integers(2, 4).flatmap(
        lambda width: st.lists(st.lists(ANY_CELL, min_size=width, max_size=width), min_size=1, max_size=30)
    ),
    SEPARATORS,
    LINE_ENDS,
    QUOTING,
    st.sampled_from([16, 2**20]),
)
def test_any_cells_come_back_in_a_stated_dialect(body, separator, line_end, quoting, block_bytes):
    table = [[f"h{place}" for place in range(len(body[0]))], *([f"r{row[0]}", *row[1:]] for row in body)]
    options = ReadOptions(separator=separator, header_row=1, quotes=True, keep_all_rows=True)
    with mock.patch.object(limits, "BLOCK_BYTES", block_bytes):
        dataset = open_dataset(
            Source(text=written(table, separator, line_end, quoting)), DataChoices(options), Progress()
        )
    assert [names(dataset), *rows(dataset)] == table


@examples
@given(
    st.lists(
        st.tuples(st.integers(-(10**6), 10**6), ANY_CELL, st.sampled_from(["好评", "差评"])), min_size=6, max_size=30
    ),
    SEPARATORS,
    LINE_ENDS,
    QUOTING,
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "gb18030"]),
    st.sampled_from(".,"),
    st.sampled_from([[], [["订单报表"]], [["订单报表", "", ""], []]]),
    st.booleans(),
)
def test_dialect_is_found(tmp_path_factory, body, separator, line_end, quoting, encoding, mark, titles, trailing):
    table = [
        ["金额", "备注", "评价"],
        *([f"{cents / 100:.2f}".replace(".", mark), text, label] for cents, text, label in body),
    ]
    path = tmp_path_factory.getbasetemp() / "dialect.csv"
    text = written(titles + [row + [""] * trailing for row in table], separator, line_end, quoting)
    path.write_bytes(text.encode(encoding))
    dataset = opened(path)
    # In a tab file, a cell of tabs and line ends can equally be rows with bare quotes. Then the reader must say so.
    if separator == "\t" and dataset.layout.quotes is False and '"' in text and len(rows(dataset)) > len(body):
        assert notice(dataset, "unclosed_quote")
        return
    assert [names(dataset), *rows(dataset)] == table
    assert dataset.table["金额"].numbers.tolist() == [cents / 100 for cents, _, _ in body]


@pytest.mark.parametrize(("heading", "end"), [("留言", "。"), ("留言", ""), ("您的意见，或建议", "！")])
def test_one_column_of_chinese_sentences_is_not_split_at_their_commas(heading, end):
    texts = [f"第{number}次在这家买东西，物流还是很快{end}" for number in range(30)]
    dataset = open_dataset(
        Source(text="\n".join([heading, *texts])), DataChoices(ReadOptions(header_row=1)), Progress()
    )
    assert rows(dataset) == [[text] for text in texts]
