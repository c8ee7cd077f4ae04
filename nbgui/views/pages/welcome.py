"""The first page: open something."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QSizePolicy, QWidget

from nbgui.core.contract.choices import MODEL_ENDING
from nbgui.presentation import names
from nbgui.presentation.formats import shortened
from nbgui.presentation.language import _
from nbgui.presentation.samples import SAMPLES, Sample
from nbgui.presentation.work_names import RecentItem
from nbgui.views import theme
from nbgui.views.theme import GAP, MARGIN, WIDE_GAP
from nbgui.views.widgets.basics import STRETCH, Button, Card, Icon, OneLine, Text, clear, column, panel, row, scrolled

_TILES_ACROSS = 3
_MOST_RECENT_SHOWN = 6


class WelcomePage(QWidget):
    sample_chosen = Signal(object)
    recent_chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.open = Button(_("Open a file…"), "open", "primary")
        self.paste = Button(_("Paste from a spreadsheet"), "paste")
        self.open_folder = Button(
            _("Open a folder…"), "folder", tip=_("Tables with like columns, or one subfolder of texts for each class")
        )
        self.new_table = Button(_("or type a new table"), role="link")
        self.tiles = [_Tile(sample) for sample in SAMPLES]
        self.recent: list[Button] = []
        self._recent = column(gap=0)
        samples = QGridLayout()
        samples.setSpacing(WIDE_GAP)
        for place, tile in enumerate(self.tiles):
            samples.addWidget(tile, *divmod(place, _TILES_ACROSS))
            samples.setColumnStretch(place % _TILES_ACROSS, 1)
            tile.clicked.connect(lambda _checked=False, tile=tile: self.sample_chosen.emit(tile.sample))
        recent = Card(Text(_("Recent"), "heading"), self._recent, STRETCH)
        top = row((self._drop_zone(), 6), (recent, 5), gap=WIDE_GAP)
        heading = Text(_("Or try a sample"), "heading")
        content = panel(column(_greeting(), top, column(heading, samples), gap=MARGIN + GAP))
        content.setMaximumWidth(1080)
        self.setLayout(
            column(scrolled(panel(column(STRETCH, row(STRETCH, (content, 100), STRETCH), STRETCH, STRETCH))))
        )

    def show_recent(self, items: Sequence[RecentItem]) -> None:
        clear(self._recent)
        self.recent = []
        for item in items[:_MOST_RECENT_SHOWN]:
            button = Button(shortened(item.name, 30), _icon_of(item), "link", tip=item.path or "")
            button.setMinimumWidth(1)  # a long name must not widen the page
            button.setAccessibleDescription(item.detail)
            button.clicked.connect(lambda _checked=False, item=item: self.recent_chosen.emit(item))
            self.recent.append(button)
            detail = OneLine(item.detail, "small")
            detail.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            self._recent.addWidget(panel(row(button, (detail, 1))))
        if not items:
            self._recent.addWidget(Text(_("Files and models that you open will be listed here."), "muted", wrap=True))

    def _drop_zone(self) -> QFrame:
        title = Text(_("Drop a file here"), "title")
        kinds = Text(_("CSV, Excel, SPSS and other tables, texts, a project or a saved model"), "muted", wrap=True)
        for text in (title, kinds):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        zone = QFrame()
        zone.setObjectName("dropZone")
        picture = row(STRETCH, Icon("upload", "accent_text", 36), STRETCH)
        buttons = row(STRETCH, self.open, self.paste, self.open_folder, STRETCH, margin=GAP)
        zone.setLayout(
            column(
                STRETCH, picture, title, kinds, buttons, row(STRETCH, self.new_table, STRETCH), STRETCH, margin=MARGIN
            )
        )
        return zone


class _Tile(Button):
    def __init__(self, sample: Sample) -> None:
        super().__init__(role="tile")
        self.sample = sample
        self.setAccessibleName(_(sample.title))
        self.setAccessibleDescription(_(sample.about))
        title = row(Icon(sample.icon, "accent_text"), (OneLine(_(sample.title), "heading"), 1))
        self.setLayout(column(title, Text(_(sample.about), "small", wrap=True), STRETCH, gap=4, margin=WIDE_GAP))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(200, 3 * self.fontMetrics().height() + 2 * WIDE_GAP)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()


def _icon_of(item: RecentItem) -> str:
    if item.path is None:
        return "paste"
    return "model" if item.path.endswith(MODEL_ENDING) else "file"


def _greeting() -> QWidget:
    logo = QLabel()
    logo.setPixmap(theme.application_icon().pixmap(QSize(56, 56), logo.devicePixelRatioF()))
    gain = Text(_("Teach a classifier from your own table, see what it learned, and try it on new cases."), "muted")
    return panel(row(logo, (column(Text(_(names.APPLICATION), "display"), gain, gap=2), 1), gap=MARGIN))
