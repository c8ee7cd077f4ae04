"""The Model page's settings."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHeaderView, QLayout, QWidget

from nbgui.core.contract.settings import (
    MAX_NGRAMS,
    MAX_SMOOTHING,
    Binning,
    Family,
    Prior,
    Settings,
    Stage,
    Variant,
    Words,
)
from nbgui.core.contract.textbooks import Conventions, following, textbooks_followed
from nbgui.presentation import names
from nbgui.presentation.language import N_, _
from nbgui.presentation.wording.search import recipe_name
from nbgui.views.theme import WIDE_GAP
from nbgui.views.widgets.basics import STRETCH, Button, Card, Text, allow, column, panel, row, scrolled
from nbgui.views.widgets.fields import Choice, FoldingSection, Form, NumberField, Slider, check_box, labelled
from nbgui.views.widgets.number_table import NumberTable

_SMOOTHINGS = np.array(
    [0, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 10, 20, 50, 100]
)
_BIN_COUNTS = (3, 4, 5, 8, 10, 20, 50)
_MOST_PRIORS_SHOWN = 5
_WIDEST_TARGET, _SLIDER_WIDTH = 200, 100  # pixels
_SEARCH_ONLY = (Variant.BEST, Variant.ADDITIVE)


@dataclass(frozen=True)
class Circumstances:
    """What decides which settings apply."""

    has_data: bool
    has_text: bool
    has_numbers: bool
    uses_prior: bool
    learned_weights: bool
    """Auto learned weights without being asked."""
    classes: Sequence[str]
    families: dict[str, tuple[Family, ...]]
    """The columns that have a choice of family."""


class SettingsPanel(QWidget):
    """A bar of the main settings. The rest are in its `drawer`, which the page puts beside the tables."""

    changed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.settings = Settings()
        self._families: dict[str, tuple[Family, ...]] = {}
        self.setLayout(self._bar())
        self.text_options = FoldingSection(_("Text options"), panel(self._text_form()))
        self.number_options = FoldingSection(_("Number options"), panel(self._number_form()))
        self.more_options = FoldingSection(_("Weights and families"), panel(self._more_form()))
        self.variant_use, self.choices = Text(role="small", wrap=True), Text(role="small", wrap=True)
        sections = column(self.text_options, self.number_options, self.more_options, gap=2)
        form = column(self._general_form(), sections, self.variant_use, self.choices, STRETCH)
        form.setContentsMargins(0, 0, 2, 0)
        self.drawer = Card(scrolled(panel(form)))
        self.drawer.setFixedWidth(self.fontMetrics().averageCharWidth() * 22 + 130)
        self.drawer.hide()
        self.more.toggled.connect(self.drawer.setVisible)

    def show_settings(self, settings: Settings, about: Circumstances) -> None:
        self.settings, self._families, tokenizing = settings, about.families, settings.tokenizing
        offered = [variant for variant in Variant if variant not in _SEARCH_ONLY or variant is settings.variant]
        self.variant.offer((variant, _(names.VARIANTS[variant])) for variant in offered)
        is_additive = settings.variant is Variant.ADDITIVE
        self.variant_use.setText(recipe_name(settings) if is_additive else _(names.VARIANT_USES[settings.variant]))
        chooses_ngrams = settings.variant is Variant.AUTO and settings.chooses_ngrams and tokenizing.ngrams == 1
        pairs = 2 if is_additive and (settings.stage or max(Stage)) >= Stage.WORD_PAIRS else 1
        bins = dict.fromkeys([*(Binning(False, count) for count in _BIN_COUNTS), settings.binning])
        equal = [
            (binning, _("{count} equally full").format(count=binning.count))
            for binning in bins
            if not binning.supervised
        ]
        self.binning.offer([(Binning(), _("Where classes change")), *equal])
        self.family_column.offer_names(about.families)
        for control, value in (
            (self.variant, settings.variant),
            (self.smoothing, settings.smoothing),
            (self.slider, int(np.abs(_SMOOTHINGS - settings.smoothing).argmin())),
            (self.prior, settings.prior),
            (self.tokenizer, tokenizing.tokenizer),
            (self.words, Words.PRESENCE if is_additive else settings.words),
            (self.ngrams, 0 if chooses_ngrams else max(tokenizing.ngrams, pairs)),
            (self.min_count, settings.min_count),
            (self.threshold, settings.threshold),
            (self.binning, settings.binning),
        ):
            control.show_value(value)  # type: ignore[arg-type]
        self.punctuation.setChecked(tokenizing.punctuation or is_additive)
        self.clean_text.setChecked(settings.cleans_text)
        self.use_stop_words.setChecked(bool(tokenizing.stop_words))
        self.user_words.setText(_("My own words ({count:,})…").format(count=len(tokenizing.user_words)))
        self.learn_weights.setChecked(settings.learn_weights or is_additive or about.learned_weights)
        self.calibrate.setChecked(settings.calibrate or is_additive)
        self._show_textbook()
        self._show_family()
        self._show_typed_priors(about.classes)
        self._allow(about)

    def _bar(self) -> QLayout:
        self.target, self.variant = Choice(_("Predict")), Choice(_("Variant"))
        self.target.setPlaceholderText(_("Choose a column"))
        self.target.setMaximumWidth(_WIDEST_TARGET)
        self.slider = Slider(_("Smoothing λ"), len(_SMOOTHINGS) - 1)
        self.slider.setFixedWidth(_SLIDER_WIDTH)
        self.smoothing = NumberField(_("Smoothing λ"), 0, MAX_SMOOTHING, width=60)
        self._smoothing_row = panel(row(Text(_("Smoothing λ"), "muted"), self.slider, self.smoothing))
        self.more = Button(_("More…"), role="switch", tip=_("Priors, options for texts and numbers, and weights."))
        self.more.setCheckable(True)
        self.find_best = Button(_("Find best model"), "sparkles", tip=_("Tries many models and keeps the best."))
        self.variant.chosen.connect(self._choose_variant)
        self.slider.moved.connect(lambda step: self._change(smoothing=float(_SMOOTHINGS[step])))
        self.smoothing.entered.connect(lambda value: self._change(smoothing=float(value)))
        main = (labelled(self.target), labelled(self.variant), self._smoothing_row)
        return row(*main, self.more, STRETCH, self.find_best, gap=WIDE_GAP)

    def _general_form(self) -> Form:
        self.textbook = Choice(_("Textbook"), {None: N_("No textbook"), **names.TEXTBOOKS})
        self.textbook.setPlaceholderText(_("My own settings"))
        self.textbook.chosen.connect(self._choose_textbook)
        self.conventions = Text(role="small", wrap=True)
        self.prior, self.typed_priors = Choice(_("Priors"), names.PRIORS), NumberTable(_("Typed priors"))
        self.typed_priors.horizontalHeader().hide()
        self.typed_priors.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.prior.chosen.connect(self._choose_prior)
        self.typed_priors.numbers.edited.connect(lambda: self._choose_prior(Prior.TYPED))
        return Form((_("Textbook"), self.textbook), self.conventions, (_("Priors"), self.prior), self.typed_priors)

    def _text_form(self) -> Form:
        self.tokenizer, self.words = Choice(_("Splitting"), names.TOKENIZERS), Choice(_("Counting"), names.WORDS)
        self.ngrams, self.min_count = (
            Choice(_("Phrases")),
            NumberField(_("Minimum word count"), 1, 10**9, whole=True, width=60),
        )
        lengths = [(longest, names.phrases_name(longest)) for longest in range(1, MAX_NGRAMS + 1)]
        self.ngrams.offer([(0, _("Automatic")), *lengths])
        self.punctuation = check_box(_("Count punctuation"), _("Signs and emoji become words too."))
        self.clean_text = check_box(
            _("Clean the texts"),
            _("Hides addresses, links and long numbers, reads traditional Chinese as simplified, and counts emoji."),
        )
        self.clean_text.clicked.connect(lambda: self._change(clean_text=self.clean_text.isChecked()))
        self.use_stop_words = check_box(_("Skip stop words"), _("Leave out very common words, such as “the” and “的”."))
        self.stop_words = Button(_("Edit…"), role="link")
        self.user_words = Button(role="link", tip=_("Names and terms that should stay one word."))
        self.tokenizer.chosen.connect(lambda value: self.change_splitting(tokenizer=value))
        self.ngrams.chosen.connect(self._choose_ngrams)
        self.punctuation.clicked.connect(lambda: self.change_splitting(punctuation=self.punctuation.isChecked()))
        self.words.chosen.connect(lambda value: self._change(words=value))
        self.min_count.entered.connect(lambda value: self._change(min_count=value))
        return Form(
            (_("Splitting"), self.tokenizer),
            (_("Counting"), self.words),
            (_("Phrases"), self.ngrams),
            panel(row(Text(_("Minimum word count"), "muted"), STRETCH, self.min_count)),
            self.punctuation,
            self.clean_text,
            panel(row(self.use_stop_words, STRETCH, self.stop_words, gap=0)),
            self.user_words,
        )

    def _number_form(self) -> Form:
        self.binning, self.threshold = Choice(_("Bins")), NumberField(_("Present above"), -1e300, 1e300, width=60)
        self.binning.chosen.connect(lambda value: self._change(binning=value))
        self.threshold.entered.connect(lambda value: self._change(threshold=float(value)))
        return Form(
            (_("Bins"), self.binning),
            panel(row(Text(_("Present above"), "muted"), STRETCH, self.threshold)),
        )

    def _more_form(self) -> Form:
        self.learn_weights = check_box(_("Learn column weights"), _("Stops related columns from being counted twice."))
        self.calibrate = check_box(_("Calibrate probabilities"), _("Makes 90% mean right nine times in ten."))
        self.family_column, self.family = Choice(_("Column")), Choice(_("Family"))
        self.learn_weights.clicked.connect(lambda: self._change(learn_weights=self.learn_weights.isChecked()))
        self.calibrate.clicked.connect(lambda: self._change(calibrate=self.calibrate.isChecked()))
        self.family_column.chosen.connect(self._show_family)
        self.family.chosen.connect(self._choose_family)
        self._overrides = Text(role="small", wrap=True)
        return Form(
            self.learn_weights,
            self.calibrate,
            (_("Column"), self.family_column),
            (_("Family"), self.family),
            self._overrides,
        )

    def change_splitting(self, **changes: object) -> None:
        self._change(tokenizing=replace(self.settings.tokenizing, **changes))

    def _change(self, **changes: object) -> None:
        self.changed.emit(replace(self.settings, **changes))

    def _choose_variant(self, variant: Variant) -> None:
        leaves_search = self.settings.variant is Variant.ADDITIVE and variant is not Variant.ADDITIVE
        self.changed.emit(replace(self.settings.without_search() if leaves_search else self.settings, variant=variant))

    def _choose_textbook(self, textbook: str | None) -> None:
        self.changed.emit(following(textbook, self.settings))

    def _show_textbook(self) -> None:
        """Of books with the same conventions, the one that was chosen stays."""
        settings, followed = self.settings, textbooks_followed(self.settings)
        is_usual = settings.is_tuned and Conventions.of(settings) == Conventions.of(Settings())
        if self.textbook.value not in followed:
            self.textbook.show_value(None if is_usual else next(iter(followed), ""))
        conventions = _("Variance: {variance}. Denominator for words: {denominator}.").format(
            variance=_(names.VARIANCES[settings.variance]), denominator=_(names.DENOMINATORS[settings.denominator])
        )
        self.conventions.say("" if is_usual else conventions)

    def _choose_ngrams(self, longest: int) -> None:
        """0 leaves the choice to Auto."""
        self._change(tokenizing=replace(self.settings.tokenizing, ngrams=max(longest, 1)), chooses_ngrams=longest == 0)

    def _choose_prior(self, prior: Prior) -> None:
        table = self.typed_priors.numbers
        typed = dict(zip(table.row_names, table.numbers[:, 0].tolist(), strict=True)) if prior is Prior.TYPED else {}
        self._change(prior=prior, typed_priors=typed)

    def _choose_family(self, family: Family | None) -> None:
        others = {name: one for name, one in self.settings.families.items() if name != self.family_column.value}
        self._change(families=others | ({self.family_column.value: family} if family else {}))

    def _show_family(self) -> None:
        name, overridden = self.family_column.value, len(self.settings.families.keys() & self._families.keys())
        possible = self._families.get(name, ())
        self.family.offer([(None, _("As the variant")), *((family, _(names.FAMILIES[family])) for family in possible)])
        self.family.show_value(
            self.settings.families.get(name) if self.settings.families.get(name) in possible else None
        )
        self._overrides.setText(_("Columns with a family of their own: {count:,}").format(count=overridden))

    def _show_typed_priors(self, classes: Sequence[str]) -> None:
        table = self.typed_priors
        typed = [self.settings.typed_priors.get(name, round(1 / len(classes), 4)) for name in classes]
        table.numbers.show(tuple(classes), (_("Prior"),), np.array(typed, float).reshape(-1, 1))
        table.setVisible(self.settings.prior is Prior.TYPED)
        table.fit_rows(_MOST_PRIORS_SHOWN)

    def _allow(self, about: Circumstances) -> None:
        settings = self.settings
        no_data = "" if about.has_data else _("Changing this needs the training data.")
        searched = always_cleans = only_presence = ""
        if settings.variant is Variant.ADDITIVE:
            searched = _("The search chose this. Pick another variant to set it yourself.")
        elif settings.variant is Variant.AUTO:
            always_cleans = _("Auto always does this.")
        elif settings.variant is Variant.BERNOULLI:
            only_presence = _("Bernoulli always asks only whether a word is present.")
        uses_threshold = settings.variant is Variant.BERNOULLI or Family.BERNOULLI in settings.families.values()
        for control, why_not in (
            (self.target, no_data),
            (self.textbook, no_data),
            (self.prior, "" if about.uses_prior else _("Complement naive Bayes uses no prior.")),
            (self.text_options, no_data or ("" if about.has_text else _("No text column is in use."))),
            (
                self.number_options,
                no_data or searched or ("" if about.has_numbers else _("No number column is in use.")),
            ),
            (self.more_options, no_data or searched),
            (self.threshold, "" if uses_threshold else _("Only the Bernoulli variant has a threshold.")),
            (self.words, searched or only_presence),
            (self.ngrams, searched),
            (self.punctuation, searched),
            (self.clean_text, searched or always_cleans),
            (self.learn_weights, _("Auto always does this.") if about.learned_weights else ""),
            (self.family_column, "" if about.families else _("Categories have only one family.")),
            (self.family, "" if about.families else _("Categories have only one family.")),
        ):
            allow(control, why_not)
        allow(self.variant, no_data, self.variant_use.text())
        allow(
            self._smoothing_row,
            searched,
            _("Added to every count, so that nothing unseen is impossible. 1 is Laplace smoothing."),
        )
