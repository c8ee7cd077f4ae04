import pytest

from nbgui.core.project.editing.pasting import split_cells


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ('"Great" phone\ta\r\n"two\nlines"\tb\r\n', [['"Great" phone', "a"], ["two\nlines", "b"]]),
        ('"Great"\ta\nfine\tb', [['"Great"', "a"], ["fine", "b"]]),
        ('"Great phone\ta\nscreen 5"\tb', [['"Great phone', "a"], ['screen 5"', "b"]]),
        ('a\t"say ""hi""\nagain"\tb', [["a", 'say "hi"\nagain', "b"]]),
        ('"a\tb"\tc\nd\te', [["a\tb", "c"], ["d", "e"]]),
        ('"two\nlines"\n\n"open', [["two\nlines"], [""], ['"open']]),
        ('"""Great"" phone"\ta', [['"Great" phone', "a"]]),  # as this program copies it
        ('"a" b\u2028c\td', [['"a" b\u2028c', "d"]]),
    ],
)
def test_only_cells_that_a_spreadsheet_would_quote_are_unquoted(text, rows):
    assert split_cells(text) == rows
