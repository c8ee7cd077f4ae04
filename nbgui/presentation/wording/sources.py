"""Sentences about a table of several sources."""

from nbgui.presentation.language import N_

_LIST = {
    "in_sources": N_("In {files}: {cause}"),
    "remove_source": N_("Do without this file"),
    "source_left_out": N_(
        "“{file}” was not found, so the table was made without it. Put it back and refresh: edits to its rows are kept."
    ),
    "folder_has_more": N_("The folder also has {files}."),
    "add_them": N_("Add to the table"),
    "added_twice": N_("“{file}” is in the table already."),
    "same_as_other_source": N_("“{file}” has the very same rows as “{original}”, which is in the table already."),
    "ids_do_not_fit_joins": N_("Give --on once, or once for each joined file. Given: {count}. Joined files: {joins}."),
}

_STACKING = {
    "rows_stacked": N_("The rows of {files} were put into one table. The column “{column}” names each row's file."),
    "rows_by_class_file": N_("Each file is a class ({classes}), and their rows were put into one table."),
    "files_are_not_classes": N_("The files are not classes"),
    "sheets_stacked": N_("All the tables in “{file}” have like columns, so all were read."),
    "some_sheets_stacked": N_("The tables in “{file}” that have like columns were read. It also has {others}."),
    "unlike_table_left_out": N_("“{file}” was left out, as its columns are not those of the other files."),
    "empty_table_left_out": N_("“{file}” was left out, as it has no rows."),
    "copy_left_out": N_("“{file}” was left out, as it is a copy of “{original}”."),
    "nothing_to_stack": N_(
        "The rows of “{file}” cannot go under the table's, as no column has the same name. It has {columns}, and the "
        "table has {expected}."
    ),
    "columns_in_some_files": N_("Only some files have {columns}. The cells are blank in the rows of {files}."),
    "pair_columns": N_("“{column}” is “{other}”"),
    "columns_paired": N_("“{column}” was read as the same column as “{other}”."),
    "unpair_columns": N_("Keep them apart"),
    "files_overlap": N_("{files} overlap. Rows that an earlier file has too, and that now count twice: {count}."),
    "keep_each_row_once": N_("Keep each row once"),
}

_JOINING = {
    "joined": N_("“{file}” was joined by “{ours}”. Rows that matched: {matched} of {count}."),
    "joined_by_two_names": N_(
        "“{file}” was joined by its “{theirs}” and the table's “{ours}”. Rows that matched: {matched} of {count}."
    ),
    "joined_by_position": N_(
        "The rows of “{file}” were matched by position, not by an ID. That is right only if both files are in the "
        "same order."
    ),
    "rows_without_match": N_(
        "Rows with no match in “{file}”: {count}, such as {ids}. They stay, with blanks in its columns."
    ),
    "joined_rows_unused": N_("Rows of “{file}” with no match in the table: {count}, such as {ids}. They are not used."),
    "no_shared_id": N_(
        "No column of “{file}” shares its values with a column of the table, so their rows cannot be matched. "
        "Choose the ID in each. The file has {columns}."
    ),
    "only_ids": N_("“{file}” has only IDs, and no column to bring in. Give it a second column, such as “yes”."),
    "no_such_id_column": N_("“{file}” has no column named “{column}”. It has {columns}."),
    "no_id_matches": N_("No value of the table's “{ours}” is in “{theirs}” of “{file}”. Choose other columns."),
    "conflicting_rows": N_(
        "“{file}” has the ID “{id}” in its rows {first} and {second}, which differ in “{column}”. Keep one row for "
        "each ID in that file, or join by a column that tells its rows apart."
    ),
    "class_file_length": N_(
        "“{file}” has a single column and no ID, so it must have one row for each row of the table. Rows in it: "
        "{count}. Rows in the table: {expected}."
    ),
    "join_too_large": N_(
        "“{file}” is too large to join: the limit is {megabytes} MB or about four million rows. Open it first and "
        "join the smaller file to it, or save only the columns that you need."
    ),
    "join_needed": N_(
        "The model also needs {columns}, which came from another file by “{id}”. Join that file to this one, or they "
        "give no evidence."
    ),
}

TEMPLATES = _LIST | _STACKING | _JOINING
