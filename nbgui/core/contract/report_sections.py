"""The parts of a report that the user can tick."""

from enum import StrEnum


class Section(StrEnum):
    EXAMPLES = "examples"
    """The example rows of the first pages. All the others are sections of the appendix."""
    TEST = "test"
    CUT_OFF = "cut-off"
    MODEL = "model"
    FILE = "file"
    BY_CLASS = "by-class"
    COLUMNS = "columns"
    SEGMENTS = "segments"
    RELATIONSHIPS = "relationships"
    DATA = "data"
    SETTINGS = "settings"


DEFAULT_SECTIONS = frozenset({Section.EXAMPLES})
APPENDIX = tuple(section for section in Section if section is not Section.EXAMPLES)
