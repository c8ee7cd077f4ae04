"""Sentences about training, classifying and model files."""

from nbgui.presentation.language import N_

TEMPLATES = {
    # Settings
    "setting_out_of_range": N_("The setting “{setting}” must be between {least} and {most}, not {value}."),
    "setting_unreadable": N_("“{value}” is not a valid value for {setting}. Expected: {expected}."),
    "unknown_family_column": N_("There is no column “{column}” in use to give a family to."),
    "family_misfit": N_("Column “{column}” cannot take the {family} family. It can take {families}."),
    "priors_missing": N_("Typed priors need a value for every class. Missing: {classes}."),
    "unknown_classes": N_("A prior or cost was given for {classes}, but the classes are {known}."),
    "priors_all_zero": N_("At least one typed prior must be above 0."),
    "complement_needs_smoothing": N_("Complement naive Bayes needs λ above 0."),
    # Training
    "no_class_column": N_("No column looks like a class. Choose the column to predict."),
    "no_usable_column": N_("No column is left to learn from. Use at least one column beside the class."),
    "nothing_to_count": N_(
        "There is nothing to learn from in {columns}: the cells are blank, or no word is left. "
        "Check the minimum word count and the stop words."
    ),
    "no_labelled_rows": N_("No row has a class in column “{column}”."),
    "one_class": N_("Column “{column}” holds only one class, “{value}”. At least two are needed."),
    "variant_needs_numbers": N_("The {variant} variant needs a column of numbers, and {columns} hold none. Try Auto."),
    "variant_needs_words": N_("The {variant} variant needs text or counts, and {columns} hold neither. Try Auto."),
    "variant_needs_categories": N_(
        "The {variant} variant needs categories or numbers, not text as in {columns}. Try Auto."
    ),
    "needs_two_columns": N_("{variant} links columns, so it needs at least two of categories or numbers. Try Auto."),
    "negative_counts": N_(
        "Column “{column}” has a negative number in row {row}, so it cannot be read as counts. "
        "Give it another family, such as Gaussian, or leave it out."
    ),
    "too_many_probabilities": N_(
        "{rows} rows in {classes} classes make more probabilities than fit in memory. "
        "Classify at most {most} rows at a time, or merge rare classes."
    ),
    "too_many_counts": N_(
        "{columns} columns in {classes} classes would need about {gigabytes} GB of counts. "
        "Leave out some columns, or merge rare classes."
    ),
    "numbers_too_large": N_("Column “{column}” holds numbers too large to calculate with. Rescale it or leave it out."),
    "bad_weight": N_("The weight in column “{column}”, row {row}, is {value}. Weights must be from 0 to a trillion."),
    "columns_without_counts": N_("Nothing was counted in {columns}, so no evidence comes from there."),
    "learned_from_sample": N_("Every row was counted, but bins and links were chosen from a sample of {rows} rows."),
    "trained_on_rows": N_("Rows trained on: {rows}."),
    "idle_prior": N_("The choice of priors has no effect: complement naive Bayes uses no prior."),
    "idle_threshold": N_("The threshold has no effect: no number column has the Bernoulli family."),
    "idle_bins": N_("The number of bins has no effect: no column is cut into bins."),
    "idle_variance": N_("Dividing the variance by n − 1 has no effect: no column has a normal curve."),
    "idle_denominator": N_("The denominator of 2λ has no effect: no column has the multinomial family."),
    "idle_text_options": N_("The text options have no effect: no text column is in use."),
    "idle_words": N_("The way of counting words has no effect: Bernoulli only asks whether a word is present."),
    # Adding rows
    "rows_already_counted": N_(
        "The model has already counted these rows, or many of them. Adding them would count them twice."
    ),
    "use_again": N_("{cause} To add them all the same, give --again."),
    "kept_choices": N_("Auto's choice for each column was kept, with the limits outside which a number is ignored."),
    "rows_added": N_("Rows added: {rows}. The model has now learned from {total}."),
    "added_without_weights": N_("The new rows have no “{column}” column, so each counts as one average row."),
    "classes_added": N_("New classes: {classes}."),
    "typed_priors_dropped": N_("The typed priors do not cover the new classes, so smoothed priors are used now."),
    "kept_bins": N_("The bin edges were kept as they were; the new rows were counted into them."),
    "kept_grid": N_("The kernel density's grid was kept as it was; values beyond it count at its ends."),
    "kept_idf": N_("Known words kept their IDF weights; only new words got new ones."),
    "kept_links": N_("The links between columns were kept as they were."),
    "kept_weights": N_("The learned weights were kept as they were. Train on all the data to learn them afresh."),
    # Files
    "cannot_open_model": N_("“{file}” cannot be opened: {reason}."),
    "damaged_model": N_("“{file}” is damaged, or is not a Naive Bayes Studio model."),
    "newer_model": N_(
        "“{file}” was saved by a newer Naive Bayes Studio (format {version}; this one reads up to {supported}). "
        "Update the program to open it."
    ),
    "model_too_large": N_("“{file}” unpacks to more than {gigabytes} GB, the limit for a model."),
    "cannot_write": N_(
        "“{file}” cannot be written: {reason}. Any earlier file of that name is unchanged. "
        "If it is open in another program, close it there."
    ),
    "cannot_print": N_("The output cannot be written: {reason}."),
    "read_only": N_("“{file}” is read-only, and was not changed. Choose another name."),
    "not_a_file": N_("“{file}” is a folder or a device. Choose a file name."),
    "output_is_input": N_("“{file}” is an input of this job, and is never overwritten. Choose another name."),
    "wrong_ending": N_("The name “{file}” must have one of these endings: {endings}."),
    "too_wide_for_excel": N_("Excel holds at most {limit} columns, and this table has {columns}. Export it as CSV."),
    "too_long_for_excel": N_(
        "The cell in row {row} of “{column}” is longer than the {limit} characters that Excel holds. "
        "Export the table as CSV."
    ),
    "out_of_memory": N_("This computer does not have enough free memory for this job."),
}
