from collections import Counter
from itertools import pairwise

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nbgui.core.contract.settings import Tokenizer, TokenizerOptions
from nbgui.core.features.text.bags import count_words
from nbgui.core.features.text.spans import word_spans
from nbgui.core.features.text.tokenizer import split_words
from nbgui.core.features.text.word_lists import bundled_stop_words, read_word_list
from nbgui.core.runtime.progress import Progress
from tests.building import quickly

texts_of_any_kind = st.lists(st.text("ab é’'.1 \n\u3000好质量，Ａß\u0301😀+\0", max_size=12) | st.text(), max_size=5)


def chunked(texts):
    return pa.chunked_array([texts[:1], texts[1:]], pa.string())


def words(text, **tokenizing):
    return " ".join(split_words(chunked([text]), TokenizerOptions(**tokenizing), Progress()).words(0))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don't, DON’T 'quote'", "don't don't quote"),
        ("Café cafe\u0301 Straße", "café café strasse"),
        ("ＡＢＣ　１２３，ﬁne", "abc 123 fine"),
        ("这个iPhone手机very good，不好", "这个 iphone 手机 very good 不好"),
        ("好 差 不", "好 差 不"),
        ("3.5 stars.Next wi-fi", "3.5 stars next wi fi"),
        ("Привет мир हिन्दी 한국어", "привет мир हिन्दी 한국어"),
        ("soft\u00adware a\u00a0b\tc\r\nd", "software a b c d"),
        ("👍🏻 ❤️ !!!", ""),
        ("", ""),
    ],
)
def test_words(text, expected):
    assert words(text) == expected


@pytest.mark.parametrize("tokenizer", [Tokenizer.AUTO, Tokenizer.JIEBA])
def test_both_cutters_keep_the_users_words(tokenizer):
    user_words = ("C++", "T恤 5 n", "car", "朴素贝叶斯 100", "New York")
    text = "用C++写朴素贝叶斯，买T恤。A cart, a car in new  york. Café don't"
    expected = "用 c++ 写 朴素贝叶斯 买 t恤 a cart a car in new york café don't"
    found = split_words(chunked([text]), TokenizerOptions(tokenizer, user_words=user_words), Progress()).words(0)
    assert " ".join(found) == expected


def test_user_words_do_not_leak_into_other_settings():
    assert words("朴素贝叶斯", user_words=("朴素贝叶斯",)) == "朴素贝叶斯"
    assert words("朴素贝叶斯") == "朴素 贝叶斯"


def test_the_other_tokenizers():
    assert words("机器学习 Wi-Fi, ＯＫ\u3000好", tokenizer=Tokenizer.SPACES) == "机器学习 wi-fi, ok 好"
    assert words("很好，Ok", tokenizer=Tokenizer.CHARACTERS) == "很 好 o k"
    assert words("很好！！😀", punctuation=True) == "很 好 ! ! 😀"


@pytest.mark.parametrize("tokenizer", [Tokenizer.AUTO, Tokenizer.SPACES, Tokenizer.CHARACTERS])
def test_stop_words_are_folded_like_the_text(tokenizer):
    assert words("a 的 b", tokenizer=tokenizer, stop_words=("Ａ", "的")) == "b"


def test_the_bundled_stop_words_keep_negations():
    assert words("this is not the one, don't 的 不 没有", stop_words=bundled_stop_words()).endswith("don't 不 没有")
    assert {"the", "的"} <= set(bundled_stop_words()) and not {"not", "no"} & set(bundled_stop_words())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_a_word_list_is_read_line_by_line(tmp_path, encoding):
    (path := tmp_path / "words.txt").write_text('的\r\n"\r\n,\r\n\r\n我们 \r\n?\r\n因为\r\n的', encoding)
    assert read_word_list(str(path)) == ("的", '"', ",", "我们", "?", "因为")


@quickly
@given(texts_of_any_kind, st.sampled_from([Tokenizer.AUTO, Tokenizer.SPACES, Tokenizer.CHARACTERS]), st.booleans())
def test_a_bag_holds_each_texts_own_words_and_pairs(texts, tokenizer, punctuation):
    tokenizing = TokenizerOptions(tokenizer, 2, punctuation)
    bag = count_words(chunked(texts), tokenizing, Progress())
    labels = bag.labels.to_pylist()
    assert len(set(labels)) == len(labels) and bag.matrix.shape == (len(texts), len(labels))
    for text, counts in zip(texts, bag.matrix.toarray(), strict=True):
        alone = split_words(chunked([text]), tokenizing, Progress()).words(0)
        expected = Counter([*alone, *map(" ".join, pairwise(alone))])
        assert {label: count for label, count in zip(labels, counts, strict=True) if count} == expected
        assert [span.word for span in word_spans(text, tokenizing)] == alone


@pytest.mark.parametrize("joint", ["，", " ", "，ok"])
def test_a_long_document_is_the_sum_of_its_clauses(joint):
    clauses = [f"房间{chr(0x4E00 + number)}很干净" for number in range(12_000)]
    together, apart = (
        count_words(chunked(texts), TokenizerOptions(), Progress())
        for texts in ([joint.join([*clauses, ""])], [clause + joint for clause in clauses])
    )
    totals = [dict(zip(bag.labels.to_pylist(), bag.matrix.sum(0), strict=True)) for bag in (together, apart)]
    assert totals[0] == totals[1]


@pytest.mark.parametrize(
    ("text", "expected", "in_revision_1"),
    [
        ("อร่อยดี ok", "อร่ ร่อ อย ยดี ok", "อร่อยดี ok"),
        (
            "このラーメンはとてもおいしい",
            "この ラーメン はと とて ても もお おい いし しい",
            "このラーメンはとてもおいしい",
        ),
        ("ｶﾒﾗがgood", "カメラ が good", "カメラがgood"),
    ],
)
def test_scripts_without_spaces_are_cut_into_pairs(text, expected, in_revision_1):
    assert words(text) == expected
    assert words(text, revision=1) == in_revision_1
    spans = word_spans(text, TokenizerOptions())
    assert [span.word for span in spans] == expected.split()
    assert "".join(text[span.start : span.end] for span in spans) == text.replace(" ", "")


def test_user_word_is_found_within_thai():
    assert words("ขนมอร่อยดี", user_words=("อร่อย",)) == "ขน นม อร่อย ดี"


@pytest.mark.parametrize("placeholders", [False, True])
def test_user_words_may_hold_spaces(placeholders):
    lines = ("ice cream", "iPhone 15", "plan b", "C++ 3 nz", "云计算 5 n", "Node.js nz")
    options = TokenizerOptions(user_words=lines, placeholders=placeholders)
    text = "Ice  cream, ice\ncream, nice creamy ice; iphone 15 plan B 云计算c++ node.js"
    found = split_words(chunked([text, "ice", "cream"]), options, Progress())
    expected = ["ice cream", "ice cream", "nice", "creamy", "ice", "iphone 15", "plan b", "云计算", "c++", "node.js"]
    assert [found.words(row) for row in range(3)] == [expected, ["ice"], ["cream"]]
    assert [span.word for span in word_spans(text, options)] == expected
    assert words("ice cream", user_words=lines, revision=1).split() == ["ice", "cream"]


def test_phrase_and_the_same_pair_of_words_are_one_label():
    bag = count_words(
        chunked(["ice cream", "ice, cream"]), TokenizerOptions(ngrams=2, user_words=("ice cream",)), Progress()
    )
    labels = bag.labels.to_pylist()
    assert sorted(labels) == ["cream", "ice", "ice cream"]
    assert bag.matrix.toarray()[:, labels.index("ice cream")].tolist() == [1, 1]
