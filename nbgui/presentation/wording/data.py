"""Sentences about reading data and its health."""

from nbgui.presentation.language import N_

_SOURCES = {
    "source_missing": N_("“{file}” was not found. It may have been moved, renamed or deleted."),
    "source_locked": N_(
        "“{file}” cannot be opened. Close it in any other program, such as Excel, and check that you may read it."
    ),
    "source_unreadable": N_("“{file}” could not be read: {reason}"),
    "file_changed": N_("The file has changed since it was opened. Open it again."),
    "empty_file": N_("“{file}” is empty."),
    "empty_text": N_("There is no text to read."),
    "no_rows": N_("“{file}” has a header but no rows of data."),
    "text_without_rows": N_("The text has a header but no rows of data."),
    "not_text": N_("“{file}” is not a table or a text file. Save the data as CSV or as an Excel workbook."),
    "other_format": N_(
        "“{file}” holds XML or formatted text, not a table. "
        "Open it in a spreadsheet and save it as CSV or as an Excel workbook."
    ),
    "unknown_encoding": N_("“{encoding}” is not the name of an encoding. Try utf-8, gb18030 or windows-1252."),
    "bad_bytes": N_(
        "Line {line} of “{file}” cannot be read as {encoding}. The file is in another encoding, mixes two, "
        "or is damaged. Choose its encoding, or save it again as UTF-8."
    ),
    "bad_bytes_replaced": N_("Characters that could not be read are shown as �."),
    "encoding_guessed": N_("The text was read as {encoding}. If it looks garbled, choose another encoding."),
    "workbook_has_password": N_("“{file}” is protected by a password. Save a copy without one."),
    "workbook_damaged": N_("“{file}” is damaged, or is not an Excel or OpenDocument workbook."),
    "no_such_sheet": N_("There is no sheet named “{sheet}”. The file has {sheets}."),
    "sheet_guessed": N_("The sheet “{sheet}” was opened. The workbook also has {others}."),
    "folder_without_documents": N_(
        "The folder “{folder}” has no tables or text files to read. "
        "Give it tables with like columns, or one subfolder of text files, or one file, for each class."
    ),
    "files_skipped": N_("Left out, as not plain text or not in a class's subfolder: {files}."),
    "files_with_bad_bytes": N_("Some characters could not be read in {files}. Check the encoding."),
    "sample_shown": N_(
        "The file is too large to hold, so a sample of {shown} of its {count} rows is shown, charted and used to "
        "guess the kinds of the columns. Training uses every row."
    ),
    "file_damaged": N_(
        "“{file}” starts like a file of the {format} format, but is damaged or of a version that cannot be read."
    ),
    "json_damaged": N_("Line {line} of “{file}” is not valid JSON."),
    "arff_damaged": N_("Line {line} of “{file}” is not valid ARFF, or does not fit the attributes declared above it."),
    "no_table": N_("No table was found in “{file}”."),
    "table_guessed": N_("“{sheet}” was opened. The file also has {others}."),
    "member_guessed": N_("“{sheet}” was opened. The archive also has {others}."),
    "lines_by_class_file": N_("Each file is a class ({classes}), and each of its lines is a document."),
    "value_labels_used": N_("In {columns}, the file's value labels stand in place of its codes."),
    "formulas_not_calculated": N_(
        "The formulas in {columns} have never been calculated, so their cells are blank or 0. Open the workbook in "
        "a spreadsheet and save it."
    ),
    "hidden_rows": N_(
        "Rows that are hidden or filtered out in the sheet were read too ({count} in all, the first in the sheet's "
        "row {row})."
    ),
    "hidden_columns": N_("Columns that are hidden in the sheet were read too: {columns}."),
}

_LIMITS = {
    "too_many_columns": N_("The table has {count} columns, and the limit is {limit}."),
    "cell_too_long": N_("A cell, line or document is longer than the limit of {megabytes} MB."),
    "workbook_too_large": N_("“{file}” unpacks to more than the limit of {megabytes} MB. Save the sheet as CSV."),
    "sheet_too_large": N_(
        "A sheet of “{file}” spans more than the limit of {limit} cells. "
        "Delete any stray cells far from the table, or save the sheet as CSV."
    ),
    "folder_too_large": N_("The folder “{folder}” holds more than the limit of {megabytes} MB of text."),
    "pipe_too_large": N_("Data from a pipe is limited to {megabytes} MB. Save it as a file."),
    "class_limit": N_(
        "“{column}” has {count} different values, and the limit for classes is {limit}. "
        "Choose another column to predict, or group its values."
    ),
    "file_too_large": N_(
        "“{file}” is larger than the limit of {megabytes} MB for its format. Save the data as CSV or Parquet."
    ),
    "too_many_cells": N_(
        "“{file}” holds more than the limit of {limit} cells for its format. Save the data as CSV or Parquet."
    ),
    "archive_too_large": N_(
        "“{file}” unpacks to more than the limit of {megabytes} MB. Unpack it, and open the file inside."
    ),
}

_LAYOUT = {
    "unknown_separator": N_("“{separator}” cannot be the separator. Give one character, or tab, spaces or lines."),
    "no_such_header_row": N_("Row {row} cannot be the header: it is empty or past the end."),
    "no_header": N_("The first row looks like data, not like column names, so the columns are numbered."),
    "header_in_doubt": N_("The first row ({headings}) was taken as the column names, but it could be data."),
    "title_rows": N_("The table starts in row {row}. Left out above it: {texts}."),
    "units_row": N_("Row {row} ({cells}) looks like units or more of the header, and was left out."),
    "lines_unpacked": N_("Each row was a whole line in a single cell, and has been split into columns."),
    "header_changes": N_(
        "Row {row} holds the column names again, in another order or spelling. "
        "If the rows below it are in that order, their values are in the wrong columns."
    ),
    "second_table": N_(
        "Row {row} looks like the headings of a second table: {headings}. It and the rows below were read as "
        "part of the first."
    ),
    "keep_first_table": N_("Keep only the first table"),
    "rows_cut_off": N_("Reading stopped after row {row}. Rows left out: {count}."),
    "read_every_row": N_("Read every row"),
    "row_names": N_("Each row has one cell more than the header. The first was taken as the row's number."),
    "headings_repeated": N_("Repeated column names were numbered: {columns}."),
    "cells_beside_table": N_("Cells that stand apart, to the right of the table, were left out."),
    "repeated_header": N_("The header is repeated further down. Repeats left out: {count}."),
    "note_rows": N_("Left out as a title or a note, not data: {texts}."),
    "total_rows": N_("Left out as totals, not data: {texts}."),
    "uneven_rows": N_(
        "Line {line} has too few or too many cells for the table's columns ({width}), so its values could land in "
        "the wrong columns. A cell that holds the separator needs quotation marks around it. Lines to check: {lines}."
    ),
    "uneven_row_with_quote": N_(
        "Line {line} opens a quotation mark that is never closed, so its cells cannot be told apart. "
        "Lines to check: {lines}."
    ),
    "uneven_rows_skipped": N_("Lines left out for having too few or too many cells ({count} in all): {lines}."),
    "uneven_rows_kept": N_(
        "Lines with too few or too many cells ({count} in all): {lines}. "
        "Missing cells are blank, and extra cells are kept in the last column."
    ),
    "odd_line_ends": N_(
        "Some lines end with more or fewer separators than the others. If a cell there holds the separator or is "
        "missing, values are in the wrong columns. Lines to check: {lines}."
    ),
    "unclosed_quote": N_(
        "A quotation mark that is never closed was read as an ordinary character. Lines to check: {lines}."
    ),
    "rows_inside_cell": N_(
        "In row {row}, one quoted cell holds lines that look like rows of their own. "
        "A quotation mark may have been left open."
    ),
}

_VALUES = {
    "cannot_be_summarised": N_("“{column}” cannot go in the summary by class. These columns can: {columns}."),
    "summary_needs_classes": N_("A summary by class needs two classes or more. Name their column with --target."),
    "no_such_column": N_("There is no column named “{column}”. The columns are {columns}."),
    "class_is_weight": N_("“{column}” cannot be both the class and the row weight."),
    "no_ranges": N_("“{column}” cannot be cut into ranges: that needs two ranges or more, and numbers that differ."),
    "decimal_commas": N_("A comma is read as the decimal mark in {columns}."),
    "point_guessed": N_(
        "“{example}” in {columns} can be read in two ways. "
        "A point was taken as the decimal mark, and a comma as marking thousands."
    ),
    "comma_guessed": N_(
        "“{example}” in {columns} can be read in two ways. "
        "A comma was taken as the decimal mark, and a point as marking thousands."
    ),
    "day_first_guessed": N_("The date “{example}” in {columns} can be read in two ways. It was read day first."),
    "month_first_guessed": N_("The date “{example}” in {columns} can be read in two ways. It was read month first."),
    "markers_blanked": N_("In {columns}, cells with {values} are read as blank ({count} in all)."),
    "not_numbers": N_(
        "In “{column}”, cells that are not numbers are read as blank ({count} in all, the first in row {row}): "
        "{values}."
    ),
    "not_dates": N_(
        "In “{column}”, cells that are not dates are read as blank ({count} in all, the first in row {row}): {values}."
    ),
    "unit_dropped": N_("In “{column}”, the numbers are read without their “{unit}”."),
    "fractions_as_percent": N_("In “{column}”, percentages and fractions are read alike: 45% is the same as 0.45."),
    "bounds_as_numbers": N_(
        "“{column}” holds numbers, and also answers like {values}. Each such answer is read as the number in it. "
        "Is that right?"
    ),
    "numbers_and_words": N_("“{column}” mixes numbers with many other values, so it is not read as numbers."),
    "spellings_joined": N_("In “{column}”, {strays} counted as {labels}."),
    "spellings_apart": N_("In “{column}”, {values} differ only by case or a full stop, and are kept apart."),
    "likewise_in_columns": N_("The same goes for {columns}."),
    "group_has_another_role": N_("“{column}” cannot be the group and also the class or the row weight."),
    "markers_blanked_in_sample": N_("In {columns}, cells with {values} are read as blank."),
    "not_numbers_in_sample": N_("In “{column}”, cells that are not numbers are read as blank, such as {values}."),
    "not_dates_in_sample": N_("In “{column}”, cells that are not dates are read as blank, such as {values}."),
    "codes_blanked": N_("In “{column}” alone, cells with {values} are read as blank."),
    "shared_codes_blanked": N_("In {columns}, cells with {values} are read as blank."),
    "ticks_as_answers": N_("In {columns}, a mark is read as yes and a blank as no."),
    "options_split": N_("The cells of {columns} list ticked options, and each option counts by itself."),
    "times_as_hours": N_("Times in {columns} are read as numbers of hours: 7:30 is 7.5."),
    "times_as_minutes": N_("Times in {columns} are read as numbers of minutes: 7:30 is 7.5."),
}

_HEALTH = {
    "id_left_out": N_("“{column}” looks like a row number, an ID or a personal detail, so it is left out."),
    "empty_left_out": N_("Left out as empty, or unnamed and nearly empty: {columns}."),
    "nearly_empty_columns": N_("Nearly every cell is blank in {columns}."),
    "constant_columns": N_("Every filled cell has the same value in {columns}, which tells nothing about the class."),
    "twin_columns": N_("The same information is in {originals} and again in {columns}, so it would count twice."),
    "gives_answer_away": N_(
        "The class nearly always follows from {columns} alone. Is that known before the class is? If so, keep it. "
        "If not, leave it out, or the model will look better than it is."
    ),
    "unlabelled_rows": N_("Rows with no class are left out of training ({count} in all, the first in row {row})."),
    "classes_with_few_rows": N_("Classes with fewer than {least} rows are hard to learn: {classes}."),
    "repeated_rows": N_("Rows that repeat an earlier row in every column used: {count}. The first is row {row}."),
    "class_is_measurement": N_(
        "“{column}” looks like a measurement, and each of its {count} values would be a class of its own. "
        "Cut it into ranges, or choose another column to predict."
    ),
    "declared_left_out": N_("The file marks {columns} as not for learning, so that is left out."),
    "class_guessed": N_("The column to predict was guessed: “{column}”."),
    "class_in_doubt": N_("“{column}” was guessed to be the column to predict, but it could also be {others}."),
    "no_class_guessed": N_(
        "This looks like a survey, so no column was chosen to predict. Explore it as it is, or choose one to train on."
    ),
    "group_guessed": N_(
        "Rows with the same “{column}” are tested together, so that the accuracy holds for new ones. That column is "
        "not used to predict."
    ),
    "shared_codes": N_(
        "{values} may be a code for “no answer” in {columns}. Left as an answer, it makes those columns look related."
    ),
    "suspect_codes": N_(
        "In “{column}”, {values} may be a code for “no answer”, not a real number. The first is in row {row}."
    ),
    "wild_values": N_(
        "“{column}” has values far from all the others, which may be slips or codes: {values}. The first is in row "
        "{row}."
    ),
    "gives_class_away": N_(
        "Whether a row is {classes} nearly always follows from {columns} alone. Is that known before the class is? "
        "If so, keep it. If not, leave it out, or the model will look better than it is."
    ),
}

_FOR_A_MODEL = {
    "columns_missing": N_("The model also uses {columns}, which this data lacks. That evidence is left out."),
    "class_column_missing": N_("The data needs the class column “{column}”. It has {columns}."),
    "no_column_matches": N_(
        "The data has none of the model's columns. The model uses {needed}; the data has {columns}."
    ),
    "no_position_matches": N_(
        "The data has no header, and its columns ({count}) do not match those that the model was trained on "
        "({expected}, or one fewer without the class). Add a first row with the names: {needed}."
    ),
    "first_line_classified": N_("The first line, “{line}”, is classified like the others, but it could be a heading."),
    "matched_by_position": N_("The columns were matched by their order: {columns}."),
}

_FIXES = {
    "use_encoding": N_("Read as {encoding}"),
    "replace_bad_bytes": N_("Replace what cannot be read"),
    "use_sheet": N_("Open “{sheet}”"),
    "use_as_header": N_("Use row {row} as the header"),
    "read_without_header": N_("The first row is data"),
    "read_as_lines": N_("Read one document a line"),
    "split_on_spaces": N_("Split on runs of spaces and tabs"),
    "ignore_quotes": N_("Read quotation marks as ordinary characters"),
    "keep_one_column": N_("Keep the single column"),
    "guess_columns_again": N_("Guess the columns again"),
    "keep_all_rows": N_("Keep as data"),
    "skip_uneven_rows": N_("Leave those lines out"),
    "keep_uneven_rows": N_("Keep those lines"),
    "use_point": N_("The decimal mark is a point"),
    "use_comma": N_("The decimal mark is a comma"),
    "day_first": N_("The day comes first"),
    "month_first": N_("The month comes first"),
    "keep_markers_as_values": N_("Keep them as values"),
    "blank_bounds": N_("Read them as blank"),
    "read_as_category": N_("Read as categories"),
    "read_as_number": N_("Read as numbers"),
    "read_as_text": N_("Read as text"),
    "keep_spellings_apart": N_("Keep them apart"),
    "join_spellings": N_("Join them"),
    "leave_out": N_("Leave out"),
    "use_anyway": N_("Use anyway"),
    "exclude_rare_classes": N_("Exclude those rows"),
    "exclude_repeats": N_("Exclude the repeats"),
    "cut_into_ranges": N_("Cut into {count} ranges"),
    "blank_suspects": N_("Read as blank in this column"),
    "blank_in_all": N_("Read as blank in them all"),
    "blank_is_unknown": N_("A blank is unknown"),
    "keep_cells_whole": N_("Keep each cell whole"),
    "keep_class": N_("Keep “{column}”"),
    "no_class": N_("Predict nothing, only explore"),
    "predict_column": N_("Predict “{column}”"),
    "use_to_predict": N_("Use it to predict"),
    "do_not_group": N_("Do not group"),
}

TEMPLATES = _SOURCES | _LIMITS | _LAYOUT | _VALUES | _HEALTH | _FOR_A_MODEL | _FIXES
