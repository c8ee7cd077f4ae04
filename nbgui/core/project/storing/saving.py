"""Saves the open work as a project file."""

from pathlib import Path

from nbgui.core.contract.choices import Source
from nbgui.core.contract.messages import Refusal
from nbgui.core.project.document.fingerprints import fingerprint_of
from nbgui.core.project.document.holdouts import Holdouts, read_holdouts
from nbgui.core.project.document.project import Project
from nbgui.core.project.storing.project_file import ProjectContent, save_project
from nbgui.core.project.storing.session import Session
from nbgui.core.project.storing.work_info import ProjectFile
from nbgui.core.runtime.progress import Progress


def save_session(session: Session, path: Path, progress: Progress, *, may_replace_changes: bool) -> None:
    """Write the project with its models, its cells and those of its test files.

    Without `may_replace_changes`, refuse if someone else has saved to the file since this window read or wrote it.
    """
    known = session.info.project_file
    if not may_replace_changes and known and fingerprint_of(Source(str(path)), progress) not in ("", known.fingerprint):
        raise Refusal("project_changed", file=path.name)
    project, dataset = session.snapshot()
    model_ids = progress.part(0, 0.1).each(sorted(project.model_ids))
    models = {model_id: session.model_content(model_id) for model_id in model_ids}
    stored = {model_id: content for model_id, content in models.items() if content is not None}
    holdouts = _current_holdouts(session, project, path, progress.part(0.1, 0.2))
    whole = ProjectContent(project, dataset.raw if dataset else None, stored, holdouts)
    fingerprint = save_project(whole, path, progress.part(0.2, 1))
    session.note_saving(project, ProjectFile(str(path), fingerprint), holdouts)


def _current_holdouts(session: Session, project: Project, path: Path, progress: Progress) -> Holdouts:
    """Read the test files again, since they may have changed. Without a model, nothing has been tested."""
    if not project.holdout_files or project.model is None:
        return session.holdouts
    model = session.model(project.model.id, path.name, progress)
    return session.holdouts if model is None else read_holdouts(project, model, session.holdouts, progress)
