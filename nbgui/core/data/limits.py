"""The most that is opened. Past a limit the source is refused at once."""

MAX_COLUMNS = 50_000
MAX_CLASSES = 2_000
MAX_TAGS = 200
"""However they combine."""
MAX_CELL_BYTES = 16 * 2**20
"""Of one cell, and of one line."""
MAX_UNPACKED_BYTES = 2**30
"""Of a workbook, an archive, or any other file that must be read whole."""
MAX_SHEET_CELLS = 60_000_000
"""From A1 to the last filled row and column."""
MAX_FOLDER_BYTES = 2**30

LARGEST_HELD_BYTES = 400 * 2**20
"""A larger delimited file opens as a sample and is streamed."""
MOST_HELD_ROWS = 4_000_000
"""So does one of more rows, since short rows take far more memory than bytes."""
SAMPLE_BYTES = 32 * 2**20
"""About how much of such a file the sample holds."""
BLOCK_BYTES = 2 * 2**20
BATCH_BYTES = 32 * 2**20

TEXTBOOK_ROWS = 100
"""A smaller table may be a worked example, so it gets the textbook's exact figures, even those of a single row."""
