"""Input controls. Each signals only what the user did, never what the program showed."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QFormLayout,
    QLayout,
    QLineEdit,
    QSlider,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionComboBox,
    QStylePainter,
    QWidget,
)

from nbgui.presentation.formats import as_tooltip, display_width, read_number, shortened
from nbgui.presentation.language import _
from nbgui.views import theme
from nbgui.views.theme import GAP, SMALL_GAP
from nbgui.views.widgets.basics import Button, Text, column, panel, row

_LONGEST_ENTRY = 100  # characters
_WIDEST_CHOICE, _CHOICE_FRAME = 360, 42  # pixels
_MEASURED_ENTRIES = 100


class Choice(QComboBox):
    chosen = Signal(object)

    def __init__(self, name: str, labels: Mapping[Any, str] | None = None, characters: int = 6) -> None:
        """`labels` maps each value to its untranslated label."""
        super().__init__()
        self._entries: list[tuple[Any, str]] = []
        self._longest = ""
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(characters)
        self.setMaxVisibleItems(16)
        self.setItemDelegate(QStyledItemDelegate(self))  # the default one ignores the style sheet
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.activated.connect(self._emit_chosen)
        if labels:
            self.offer((value, _(label)) for value, label in labels.items())

    @property
    def values(self) -> list[Any]:
        return [value for value, _label in self._entries]

    @property
    def value(self) -> Any:
        return self._entries[self.currentIndex()][0] if self.currentIndex() >= 0 else None

    def offer(self, entries: Iterable[tuple[Any, str]]) -> None:
        """Replace the (value, label) entries, keeping the current value if it is among them."""
        entries, current = list(entries), self.value
        if entries != self._entries:
            self._entries = entries
            self.clear()
            self.addItems([shortened(label, _LONGEST_ENTRY) for _value, label in entries])
            first = 0 if entries else -1
            self.setCurrentIndex(self.values.index(current) if current in self.values else first)
            self._longest = max(
                map(self.itemText, range(min(len(entries), _MEASURED_ENTRIES))), key=display_width, default=""
            )
            self.updateGeometry()

    def offer_names(self, names: Iterable[str]) -> None:
        self.offer((name, name) for name in names)

    def show_value(self, value: object) -> None:
        values = self.values
        self.setCurrentIndex(values.index(value) if value in values else -1)

    def sizeHint(self) -> QSize:
        """Ask for room for the longest entry. Where there is none, the box shrinks to its `characters`."""
        shown = self.placeholderText() or self._longest
        width = min(self.fontMetrics().horizontalAdvance(shown) + _CHOICE_FRAME, _WIDEST_CHOICE)
        return super().sizeHint().expandedTo(QSize(width, 0))

    def paintEvent(self, event: QPaintEvent) -> None:
        """Elide an entry that does not fit, which Qt would cut off without a sign."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        room = self.style().subControlRect(
            QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField, self
        )
        shown = self.fontMetrics().elidedText(self.currentText(), Qt.TextElideMode.ElideMiddle, room.width())
        if shown == self.currentText() or self.isEditable():
            super().paintEvent(event)
            return
        option.currentText = shown
        painter = QStylePainter(self)
        painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
        painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)
        painter.end()

    def showPopup(self) -> None:
        widest = max((self.fontMetrics().horizontalAdvance(self.itemText(at)) for at in range(self.count())), default=0)
        self.view().setMinimumWidth(widest + 32)
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a panel must not change a setting

    def _emit_chosen(self, place: int) -> None:
        self.chosen.emit(self._entries[place][0])


class Switch(QWidget):
    """A few buttons side by side, of which one is down."""

    chosen = Signal(object)

    def __init__(self, labels: Mapping[Any, str]) -> None:
        super().__init__()
        self.buttons = {value: Button(label, role="switch") for value, label in labels.items()}
        group = QButtonGroup(self)
        for value, button in self.buttons.items():
            button.setCheckable(True)
            button.clicked.connect(lambda _checked=False, value=value: self.chosen.emit(value))
            group.addButton(button)
        self.setLayout(row(*self.buttons.values(), gap=0))

    def show_value(self, value: object, offered: Collection[object]) -> None:
        """Press the button of `value`. With nothing else on offer, no button is shown."""
        self.buttons[value].setChecked(True)
        for each, button in self.buttons.items():
            button.setVisible(each in offered and len(offered) > 1)


class NumberField(QLineEdit):
    """A box for a number in a range. It keeps all digits, where a spin box would turn 0.001 into 0."""

    entered = Signal(object)

    def __init__(self, name: str, least: float, most: float, *, whole: bool = False, width: int = 72) -> None:
        super().__init__()
        self._least, self._most, self._whole = least, most, whole
        self.value: float = least
        self.setAccessibleName(name)
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setFixedWidth(width)
        self.textEdited.connect(self._mark)
        self.editingFinished.connect(self._finish)

    def show_value(self, value: float) -> None:
        """Show a value, unless that would overwrite what the user is typing."""
        if value != self.value or not self.isModified():
            self.value = value
            self.setText(f"{value:.12g}")
            self._mark()

    def _typed(self) -> float | None:
        number = read_number(self.text())
        if number is None or not self._least <= number <= self._most or (self._whole and number % 1):
            return None
        return int(number) if self._whole else number

    def _mark(self) -> None:
        invalid = self._typed() is None
        if invalid != bool(self.property("invalid")):
            hint = _("Type a number from {least:,.12g} to {most:,.12g}.").format(least=self._least, most=self._most)
            self.setToolTip(as_tooltip(hint if invalid else ""))
            self.setProperty("invalid", invalid)
            self.style().polish(self)

    def _finish(self) -> None:
        typed, before = self._typed(), self.value
        self.setModified(False)
        self.show_value(before if typed is None else typed)
        if self.value != before:
            self.entered.emit(self.value)


class Slider(QSlider):
    moved = Signal(int)

    def __init__(self, name: str, steps: int) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(name)
        self.setRange(0, steps)
        self.setPageStep(max(steps // 10, 1))
        self.valueChanged.connect(self.moved)

    def show_value(self, step: int) -> None:
        self.blockSignals(True)
        self.setValue(step)
        self.blockSignals(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class SearchField(QLineEdit):
    def __init__(self, hint: str) -> None:
        super().__init__()
        self.setPlaceholderText(hint)
        self.setAccessibleName(hint)
        self.setClearButtonEnabled(True)
        self.addAction(theme.icon("search", "faint"), QLineEdit.ActionPosition.LeadingPosition)


class Form(QFormLayout):
    def __init__(self, *rows: tuple[str, QWidget | QLayout] | QWidget) -> None:
        super().__init__()
        self.setContentsMargins(0, 0, 0, 0)
        self.setSpacing(GAP)
        self.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for entry in rows:
            if isinstance(entry, QWidget):
                self.addRow(entry)
            else:
                self.add(Text(entry[0], "muted"), entry[1])

    def add(self, label: Text, field: QWidget | QLayout) -> None:
        label.setContentsMargins(0, 2, 0, 0)  # onto the baseline of the field's text
        self.addRow(label, field)


class FoldingSection(QWidget):
    """A heading that folds its content away."""

    def __init__(self, title: str, content: QWidget) -> None:
        super().__init__()
        self.heading, self._content = Button(title, "chevron-right", "section"), content
        self.setLayout(column(self.heading, content, gap=SMALL_GAP))
        self.heading.clicked.connect(self._toggle)
        content.hide()

    def unfold(self, unfolded: bool) -> None:
        self._content.setVisible(unfolded)
        self.heading.setIcon(theme.icon("chevron-down" if unfolded else "chevron-right"))

    def changeEvent(self, event: QEvent) -> None:
        if not self.isEnabled():
            self.unfold(False)

    def _toggle(self) -> None:
        self.unfold(self._content.isHidden())


def check_box(text: str, tip: str = "") -> QCheckBox:
    """Make a check box. Its `clicked` signal fires only for the user."""
    box = QCheckBox(text)
    box.setToolTip(as_tooltip(tip))
    return box


def labelled(control: QWidget) -> QWidget:
    """Put a control's accessible name before it as a label."""
    return panel(row(Text(control.accessibleName(), "muted"), control))
