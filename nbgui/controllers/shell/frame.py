"""Keeps the shell in step with the state: page, header, commands, problem and status bar."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QObject

from nbgui.controllers.services import Services
from nbgui.core.contract.choices import NEW_TABLE, DataChoices, ReadOptions
from nbgui.models.state import Page, Problem, State
from nbgui.presentation import names
from nbgui.presentation.language import _, ngettext, sentences
from nbgui.presentation.wording import sentence
from nbgui.views.widgets.fields import SearchField
from nbgui.views.window import MainWindow


class ShellController(QObject):
    def __init__(self, window: MainWindow, services: Services) -> None:
        super().__init__(window)
        self._window, self._services = window, services
        workspace, runner, commands = services.workspace, services.runner, window.commands
        window.page_chosen.connect(workspace.show_page)
        window.notices.clicked.connect(lambda: workspace.show_page(Page.DATA))
        commands.train.triggered.connect(self._train)
        commands.find_best.triggered.connect(services.model.find_best)
        commands.cancel.triggered.connect(self._cancel)
        commands.undo.triggered.connect(services.opening.undo)
        commands.redo.triggered.connect(services.data.redo)
        commands.find.triggered.connect(self._find)
        commands.quit.triggered.connect(window.close)
        runner.changed.connect(self._show_job)
        runner.progressed.connect(self._show_job)
        workspace.watch(lambda state: (state.page,), lambda state: window.show_page(state.page))
        workspace.watch(lambda state: (state.problem,), self._show_problem)
        workspace.watch(lambda state: (state.message,), lambda state: window.message.setText(state.message))
        workspace.watch(
            lambda state: (
                state.dataset,
                state.preview,
                state.model,
                state.data_notices,
                state.store_failure,
                state.message,
            ),
            self._show_header,
        )
        workspace.watch(lambda state: (state.dataset, state.model, state.busy, state.undo), self._enable)
        workspace.watch(
            lambda state: (*state.parameters, state.settings.smoothing, state.needs_refit),
            lambda _state: services.model.refit(),
        )
        self._show_job()

    def _train(self) -> None:
        if (editing := self._window.focusWidget()) is not None:
            editing.clearFocus()  # so that a number still being typed counts
            editing.setFocus()
        self._services.model.train()

    def _cancel(self) -> None:
        """Cancel the job that the status bar shows."""
        if jobs := self._services.runner.labelled_jobs:
            self._services.runner.cancel(jobs[-1].lane)
            self._services.workspace.announce(_("Cancelled."))

    def _find(self) -> None:
        if field := next((one for one in self._window.findChildren(SearchField) if one.isVisible()), None):
            field.setFocus()
            field.selectAll()

    def _show_job(self) -> None:
        jobs = self._services.runner.labelled_jobs
        self._window.show_job(*((jobs[-1].label, jobs[-1].fraction) if jobs else ("", 0.0)))

    def _show_header(self, state: State) -> None:
        window, dataset, model = self._window, state.preview or state.dataset, state.model
        title = summary = ""
        if dataset is not None:
            from nbgui.presentation.data.data_tables import data_summary

            file = state.session.info.project_file if state.session and not state.preview else None
            if file:
                title = Path(file.path).name
            elif dataset.source == NEW_TABLE:
                title = _("New table")
            else:
                title = names.table_name(dataset)
            summary = _("reading…") if state.preview else data_summary(dataset)
        elif model is not None:
            from nbgui.presentation.model.model_tables import model_summary

            title, summary = model.path.name if model.path else _("Model"), model_summary(model.classifier)
        window.title.setText(title)
        window.summary.setText(summary)
        window.setWindowTitle(" – ".join(filter(None, (title.replace("[*]", "[*][*]"), _(names.APPLICATION)))) + "[*]")
        window.setWindowModified(state.store_failure is not None or (dataset is None and state.has_unsaved_model))
        count = len(state.notices)
        window.notices.setText(ngettext("{count} notice", "{count} notices", count).format(count=count))
        window.notices.setVisible(count > 0)

    def _enable(self, state: State) -> None:
        window, commands, has_model = self._window, self._window.commands, state.model is not None
        no_training = _("Wait for the running job.") if state.dataset else _("Open data first.")
        window.train.allow("" if state.can_train else no_training)
        for button in (window.save, window.report):
            button.allow("" if state.dataset or has_model else _("Open data first."))
        for enabled, actions in (
            (state.can_train, (commands.train, commands.find_best, commands.test_model)),
            (has_model, (commands.export_model, commands.export_tables, commands.export_scorer)),
            (has_model and not state.is_changing, (commands.add_data,)),
            (state.dataset is not None, (commands.export_data,)),
            (state.dataset is not None and state.dataset.choices.reading.reads_opened, (commands.replace_data,)),
            (state.dataset is not None and bool(state.dataset.paths), (commands.refresh,)),
            (state.dataset is not None and bool(state.dataset.raw.parts), (commands.stack_files, commands.join_file)),
            (
                state.dataset is not None or has_model,
                (commands.close, commands.report, commands.save_project, commands.save_project_as),
            ),
            (bool(state.undo or state.replaced_work), (commands.undo,)),
            (bool(state.redo), (commands.redo,)),
            (bool(state.busy), (commands.cancel,)),
        ):
            for action in actions:
                action.setEnabled(enabled)

    def _show_problem(self, state: State) -> None:
        problem, actions = state.problem, list[tuple[str, Callable[[], object]]]()
        if problem is None:
            self._window.show_problem("", actions)
            return
        if problem.retry is not None:
            actions += [(sentence(fix), partial(self._retry, problem, fix.choices)) for fix in problem.notice.fixes]
            actions.append((_("Reading options…"), partial(self._ask_reading, problem)))
        if problem.remedy is not None:
            actions.append(problem.remedy)
        actions.append((_("Dismiss"), self._services.workspace.dismiss_problem))
        text, name = sentence(problem.notice), names.source_name(problem.source) if problem.source else ""
        # The header above the banner names the open file, which is another one.
        if name not in text:
            text = sentences(_("“{file}” was not opened.").format(file=name), text)
        self._window.show_problem(text, actions)

    def _ask_reading(self, problem: Problem) -> None:
        """Ask how to read the source that was added last, or else the first."""
        asked = problem.choices.reading
        index = max((place for place, entry in enumerate(asked.listed) if not entry.fingerprint), default=0)
        if (reading := self._services.dialogs.reading(asked.listed[index].reading, ReadOptions(), ())) is not None:
            self._retry(problem, replace(problem.choices, reading=asked.with_source_read_as(index, reading)))

    def _retry(self, problem: Problem, choices: DataChoices) -> None:
        assert problem.retry is not None
        if problem.replaces_work:
            self._services.opening.before_closing(partial(problem.retry, choices))
        else:
            problem.retry(choices)
