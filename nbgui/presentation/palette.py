"""Colours. A class keeps one colour everywhere."""

from dataclasses import dataclass

# Okabe and Ito's and Paul Tol's colours, which stay apart for colour-blind readers. Names always go with them.
_CLASS_COLOURS = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#7B68C8"),
    *("#999933", "#AA4499", "#44AA99", "#CC6677", "#8C8C8C", "#A6761D"),
)


def class_colour(index: int) -> str:
    return _CLASS_COLOURS[index % len(_CLASS_COLOURS)]


@dataclass(frozen=True)
class Theme:
    window: str
    surface: str
    sidebar: str
    raised: str
    border: str
    text: str
    muted: str
    faint: str
    accent: str
    accent_hover: str
    accent_soft: str
    accent_text: str
    warning: str
    warning_soft: str
    on_accent: str = "#FFFFFF"


LIGHT = Theme(
    window="#F4F5F9",
    surface="#FFFFFF",
    sidebar="#ECEEF5",
    raised="#F7F8FB",
    border="#DDE0EA",
    text="#1B1E2B",
    muted="#5B6175",
    faint="#9AA0B2",
    accent="#4F5BD5",
    accent_hover="#404BC0",
    accent_soft="#E3E6FB",
    accent_text="#3D48BD",
    warning="#9A5B00",
    warning_soft="#FFF4DE",
)
DARK = Theme(
    window="#15171F",
    surface="#1E212C",
    sidebar="#111319",
    raised="#262A37",
    border="#343949",
    text="#E8EAF2",
    muted="#A3A9BD",
    faint="#6B7186",
    accent="#5F6BE8",
    accent_hover="#7480F2",
    accent_soft="#2B3060",
    accent_text="#AEB5FF",
    warning="#F2B757",
    warning_soft="#3A2F1A",
)
