"""People's names, addresses and numbers are identifiers under any heading. Places, products and payees are not."""

import io
import zipfile

import numpy as np
import pytest

from nbgui.core.contract.choices import Kind
from nbgui.core.contract.settings import Settings
from nbgui.core.data.personal_details import masked
from nbgui.core.features.text.spans import word_spans
from nbgui.core.model.model import Model
from nbgui.core.storage.model_file import encode_model
from tests.building import dataset_of, model_of

FIRST = ["Sarah", "Tunde", "James", "Priya", "Oksana", "David", "Maria", "Kwame"]
LAST = ["Okafor", "Smith", "Lindqvist", "Patel", "Brown", "O'Neill", "Kowalczyk"]
SYLLABLES = [consonant + vowel for consonant in "bdkmrt" for vowel in "aiou"]
PAIRS = [(first, last) for first in FIRST for last in LAST]
MADE_UP = [f"{a}{b}n {b}{a}k".title() for a in SYLLABLES[:8] for b in SYLLABLES[8:16]]
DIGITS = [str(number) for number in np.random.default_rng(0).integers(200_000, 999_999, 60)]
PERSONAL = {
    "names": [f"{first} {last}" for first, last in PAIRS],
    "capitals": [f"{first} {last}".upper() for first, last in PAIRS],
    "listed": [f"{last}, {first} J." for first, last in PAIRS],
    "titled": [f"{title} {last}" for title in ("Mr", "Ms.", "Dr") for last in LAST],
    "given": [*FIRST, "Emma", "Tom", "Ngozi", "Peter"],
    "unknown language": MADE_UP,
    "Chinese": [surname + given for surname in "王李张欧陈黄" for given in ("伟", "秀英", "子涵", "静", "建国")],
    "e-mail": [f"{first}.{last}@mail.example".lower() for first, last in PAIRS],
    "streets": [f"{number} {last} Road, Leeds LS{number} 4AB" for number in range(1, 9) for last in LAST],
    "German streets": [f"{last}straße {number}" for number in range(1, 9) for last in ("Haupt", "Garten")],
    "Chinese streets": [
        f"上海市徐汇区{road}路{number}号3栋201室" for road in ("中山", "人民") for number in range(1, 20)
    ],
    "British mobiles": [f"07123 {digits}" for digits in DIGITS],
    "Chinese mobiles": [f"13812{digits}" for digits in DIGITS],
    "American": [f"(212) {digits[:3]}-{digits[2:]}" for digits in DIGITS],
    "international": [f"+44 7123 {digits}" for digits in DIGITS],
    "cards": [f"4111 2222 {digits[:4]} {digits[2:]}" for digits in DIGITS],
}
SHOPS = ["Tesco", "Shell", "John Lewis", "Costa", "Boots", "Argos", "Greggs", "Aldi"]
CLOTHES = ["Shirt", "Sock", "Hat", "Coat", "Scarf", "Belt", "Glove"]
IMPERSONAL = {
    "merchants": [f"{name} {kind}" for name in SHOPS for kind in ("Ltd", "Online", "Express")],
    "products": [f"{colour} {thing}" for colour in ("Red", "Blue", "Green", "Grey", "Pink") for thing in CLOTHES],
    "towns": ["Leeds", "York", "Bath", "Derby", "Hull", "Lincoln", "Exeter", "Dover", "Ely", "Wells", "Truro"],
    "Chinese towns": ["北京", "上海", "广州", "深圳", "武汉", "成都", "郑州", "杭州", "苏州", "南京", "西安"],
    "amounts": [str(int(digits) * 12347) for digits in DIGITS],
    "fractions": [f"0.{digits}{digits[:4]}" for digits in DIGITS],
    "seconds since 1970": [f"1700{digits}" for digits in DIGITS],
    "bar codes": [f"5012345{digits}" for digits in DIGITS],
    "complaints": [f"the parcel for {number} Mill Road never came and nobody rang" for number in range(40)],
}


def reading_of(values, heading="q7"):
    cells = values * 5
    return dataset_of({heading: cells, "class": [f"k{row % 2}" for row in range(len(cells))]}).table[heading].reading


def saved_text(classifier):
    with zipfile.ZipFile(io.BytesIO(encode_model(Model.of(classifier)))) as archive:
        return b"".join(map(archive.read, archive.namelist())).decode(errors="ignore").lower()


@pytest.mark.parametrize("values", PERSONAL.values(), ids=PERSONAL)
def test_personal_details_that_recur_are_left_out_under_any_heading(values):
    reading = reading_of(values)
    assert (reading.kind, reading.used) == (Kind.ID, False)


@pytest.mark.parametrize("values", IMPERSONAL.values(), ids=IMPERSONAL)
def test_other_values_stay_in_use(values):
    assert reading_of(values).kind is not Kind.ID


def test_payees_stay_in_use_though_they_are_people():
    assert reading_of(PERSONAL["names"], "Payee").kind is not Kind.ID


def test_the_user_may_still_predict_from_names_or_predict_them():
    table = {"who": PERSONAL["names"] * 2, "class": PERSONAL["titled"][:14] * 8}
    model = model_of(dataset_of(table, who="category"))
    assert (model.columns, len(model.classes)) == (("who",), 14)


@pytest.mark.parametrize("written", ["07123 {}", "+44 (0)7123 {}", "(0712) 3{}", "138 12 {}"])
def test_a_spaced_number_that_recurs_in_texts_is_not_saved(written):
    texts = [f"{('cold', 'lovely')[row % 2]} food, ring {written.format(DIGITS[row % 60])} now" for row in range(240)]
    model = model_of(dataset_of({"text": texts, "class": ["bad", "good"] * 120}, text="text"), Settings())
    assert not [digits for digits in DIGITS if digits in saved_text(model)]
    spans = word_spans(texts[0], Settings().effective_tokenizing)
    assert [texts[0][span.start : span.end] for span in spans][-2:] == [written.format(DIGITS[0]), "now"]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Call Sarah Okafor on 07123 456789 or s.o@mail.example", "Call <name> on <number> or <email>"),
        ("Mr. Lindqvist, 12 Mill Road, paid 45.50 for 3", "<name>, <address>, paid 45.50 for 3"),
        ("王先生，13812345678，中山路12号3栋", "<name>，<number>，<address>"),
        ("Great phone, 5 stars", "Great phone, 5 stars"),
    ],
)
def test_a_text_is_masked_for_showing(text, shown):
    assert masked(text) == shown
