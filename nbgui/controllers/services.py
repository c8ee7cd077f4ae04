"""What a controller works with."""

from nbgui.controllers.operations.data import DataOperations
from nbgui.controllers.operations.exports import ExportOperations
from nbgui.controllers.operations.model import ModelOperations
from nbgui.controllers.operations.opening import OpeningOperations
from nbgui.controllers.operations.storing import StoringOperations
from nbgui.controllers.operations.teaching import TeachingOperations
from nbgui.models.preferences import Preferences
from nbgui.models.workspace import Workspace
from nbgui.views.dialogs import Dialogs
from nbgui.workers.runner import JobRunner


class Services:
    def __init__(self, workspace: Workspace, runner: JobRunner, preferences: Preferences, dialogs: Dialogs) -> None:
        self.workspace, self.runner, self.preferences, self.dialogs = workspace, runner, preferences, dialogs
        self.data = DataOperations(workspace, runner)
        self.model = ModelOperations(workspace, runner, preferences, dialogs, self.data)
        self.teaching = TeachingOperations(workspace, runner, self.data, self.model)
        self.storing = StoringOperations(workspace, runner, preferences, dialogs)
        self.opening = OpeningOperations(workspace, runner, preferences, dialogs, self.data, self.model, self.storing)
        self.exports = ExportOperations(workspace, runner, dialogs)
