"""Sentences about projects, the automatic store and edits."""

from nbgui.presentation.language import N_

TEMPLATES = {
    "work_resumed": N_("Your work on this data is as you left it last time."),
    "data_refreshed": N_("The data has changed since you last worked on it."),
    "work_refreshed": N_("The data has changed. Every edited row was found again: {followed}."),
    "edits_partly_followed": N_(
        "The data has changed. Edited rows found again: {followed}. Not found, and listed under Set aside: {lost}."
    ),
    "edits_disputed": N_(
        "The data has changed. Edited rows found again: {followed}. Not found: {lost}. Cells that you edited and the "
        "file has since changed: {disputed}. They show the file's value until you choose, under Set aside."
    ),
    "other_data_taken": N_(
        "This file has other rows than the data before it, so no edit was applied. Settings and models are kept."
    ),
    "kept_copy_used": N_(
        "Your work goes on with the kept copy of {files}, as the original has gone or now holds other rows."
    ),
    "other_data_opened": N_(
        "This file now has other rows than when you worked on it, so it opens as new work. "
        "Your earlier work is kept under File, Open recent."
    ),
    "only_projects_are_refreshed": N_("--replace-data needs a project as DATA, and “{file}” is not one."),
    "work_shared": N_(
        "This data is open in another window too. What you do in each is kept, and is joined when you next open it."
    ),
    "project_resumed": N_("This is the project with the changes that you have made since it was saved."),
    "work_copied": N_("This file is a copy of “{file}”, so it starts with a copy of that work. The two stay separate."),
    "work_started_afresh": N_(
        "You have started afresh. Your earlier work is kept, and is under File, Open recent too."
    ),
    "project_as_saved": N_("This is the project as it was saved. Your later work is kept, under File, Open recent."),
    "other_work": N_("This is your latest work on this data. There is other work on it too, with edits of its own."),
    "work_read_only": N_("Your work is here, but changes to it cannot be stored at present: {reason}."),
    "work_unreadable": N_("Some earlier work is kept, but cannot be read at present: {reason}."),
    "work_recovered": N_(
        "The stored work on this data was damaged, and has been recovered from its last good copy. "
        "The damaged file is kept in “{folder}”."
    ),
    "work_salvaged": N_(
        "The stored work on this data was damaged, and had no good copy. This is what could be read, so check it. "
        "The damaged file is kept in “{folder}”."
    ),
    "work_lost": N_(
        "Some earlier work is too damaged to read, and has no good copy. If you saved it as a project, open that. "
        "The damaged files are kept in “{folder}”."
    ),
    "work_unfinished": N_("The program did not close properly last time. Your work on “{file}” can be restored."),
    "similar_work": N_("You have edits to “{file}”, which has the same columns. Is this a later version of it?"),
    "source_has_changed": N_("“{file}” has changed since it was read. If you refresh, your edits follow their rows."),
    "work_does_not_fit": N_(
        "Your earlier work on this file does not fit it any more. It is kept under File, Open recent. {cause}"
    ),
    "unrelated_data": N_(
        "The file now has other rows than those that this work was done on. The work is kept until they are back."
    ),
    "work_missing": N_("That work is no longer stored on this computer."),
    "work_not_stored": N_("Your latest changes could not be stored: {reason}. They will be lost unless you save them."),
    "cannot_forget": N_("Some stored work could not be deleted: {reason}."),
    "model_not_stored": N_("The program stopped before this model had been stored. Train it again."),
    "source_changed": N_("“{file}” has changed since it was read. Refresh the data first, from the File menu."),
    "source_needed": N_(
        "Reading the data in another way needs the original file, “{file}”. "
        "If it has moved, choose Replace the data in the File menu."
    ),
    "cannot_open_project": N_("“{file}” cannot be opened: {reason}."),
    "damaged_project": N_("“{file}” is damaged, or is not a project of this program."),
    "newer_project": N_(
        "“{file}” was saved by a newer release, in format {version}. This one reads up to format {supported}."
    ),
    "project_changed": N_(
        "“{file}” has been saved from another window or computer since you opened it. Use Save project as."
    ),
    "project_too_large": N_("The data or a model is too large for a project file, which holds 1 GB of each."),
    "project_without_data": N_("The project “{file}” holds no data."),
    "project_without_model": N_("The project “{file}” holds no model. Train one first."),
    "project_has_work": N_("“{file}” holds edits or a history, which would be lost. Name another file."),
    "edits_unplaced": N_("Rows whose edits are kept but not applied: {count}. They are listed under Set aside."),
    "too_many_cells_to_edit": N_("At most {limit} cells can be changed at a time."),
    "too_many_rows_added": N_("At most {limit} rows can be added to a table."),
    "derived_cell_edited": N_("“{column}” is calculated. Edit the columns that it is calculated from."),
    "column_name_empty": N_("A column needs a name."),
    "column_name_taken": N_("There is already a column called “{column}”."),
    "value_name_taken": N_(
        "“{value}” cannot be both a new name and a value that is renamed, as a cell with it could mean either."
    ),
    "paste_too_wide": N_("The pasted cells are {count} columns wide, and there is room for {room}. Add columns first."),
    "cut_points_unreadable": N_("“{value}” is not a number. Type numbers with commas between, such as 18, 40, 65."),
    "too_many_values_to_name": N_("“{column}” has more than {limit} different values, too many to rename one by one."),
}
