import pytest
from matplotlib.text import Text
from PySide6.QtCore import QLocale, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QMessageBox

from benchmarks import driving
from gui import application
from gui.dialogs import prompts
from gui.widgets.callout import Callout
from gui.widgets.tables import TableView

SCORES = (
    "id,site,actual,score,old\n"
    "1,A,1,0.95,0.6\n2,B,1,0.8,0.4\n3,A,0,0.7,0.7\n4,B,1,0.65,0.9\n5,A,0,0.55,0.2\n"
    "6,B,0,0.4,0.8\n7,A,1,0.3,0.3\n8,B,0,0.25,0.1\n9,A,0,0.15,0.6\n10,B,0,0.05,0.3\n"
)


class User:
    """Works the real window, and reads what it shows."""

    def __init__(self, folder):
        self.folder = folder
        self.start()

    def start(self):
        self.window = driving.open_window(self.folder / "home")
        self.session = self.window.session

    @property
    def bench(self):
        return self.window.workbench

    @property
    def page(self):
        return self.bench.book.current

    @property
    def bar(self):
        return self.bench.book.tradeoff.bar

    @property
    def canvas(self):
        return self.page.plot.canvas

    @property
    def dialog(self):
        self.wait()
        return QApplication.activeModalWidget()

    def wait(self):
        driving.settle(self.window)

    def do(self, command):
        assert self.window.commands[command].isEnabled()
        self.window.commands[command].trigger()
        self.wait()

    def pick(self, menu, *path):
        """Choose an item by the texts on the way to it."""
        if isinstance(menu, QMenu):
            menu.aboutToShow.emit()
        texts = {action: action.text().replace("&", "") for action in menu.actions()}
        whole = [action for action, text in texts.items() if text == path[0]]
        [action] = whole or [action for action, text in texts.items() if text.startswith(path[0])]
        if path[1:]:
            self.pick(action.menu(), *path[1:])
        else:
            action.trigger()
            self.wait()

    def menu(self, *path):
        self.pick(self.window.menuBar(), *path)

    def choose(self, choice, text):
        place = choice.findText(text)
        assert place >= 0
        choice.setCurrentIndex(place)
        choice.activated.emit(place)
        self.wait()

    def cell(self, name):
        tiles = (tile for row in self.bench.matrix.two_by_two.tiles for tile in row)
        return next(tile for tile in tiles if tile.code == name)

    def counts(self):
        return tuple(self.cell(name).field.text() for name in ("TP", "FN", "FP", "TN"))

    def type(self, field, text):
        field = self.cell(field).field if isinstance(field, str) else field
        field.setFocus()
        field.selectAll()
        for character in text:
            QTest.sendKeyEvent(
                QTest.KeyAction.Click,
                field,
                Qt.Key.Key_unknown,
                character,
                Qt.KeyboardModifier.NoModifier,
            )

    def set_threshold(self, text):
        self.type(self.bar.value, text)

    def goal(self, subject, *texts):
        """Opens Set a goal and states one. The dialog is left open."""
        self.do("goal")
        dialog = self.dialog
        self.choose(dialog.form.subject, subject)
        costs = dialog.form.costs
        fields = (
            (costs.miss.amount, costs.alarm.amount) if costs.isVisible() else [dialog.form.limit]
        )
        for field, text in zip(fields, texts, strict=False):
            field.setText(text)
        self.wait()
        return dialog

    def reach(self, subject, *texts, option=0):
        dialog = self.goal(subject, *texts)
        dialog.thresholds.options[option].click()
        dialog.accept()
        self.wait()

    def problem(self):
        """Returns the complaint that stands at a field."""
        callouts = (each for each in self.window.findChildren(Callout) if each.isVisible())
        return " ".join(each.message.text() for each in callouts)

    def toast(self):
        return self.window.toast.message.text()

    def press(self, keys):
        self.window.activateWindow()
        driving.turn()
        QTest.keySequence(QApplication.focusWidget() or self.window, keys)
        self.wait()

    def keys(self, keys):
        """Sends keys to the window, as a keyboard does. One with a capital is a key's name."""
        window = QApplication.activeModalWidget() or self.window
        window.activateWindow()
        driving.turn()
        for key in keys.split():
            for each in [key] if key[0].isupper() else key:
                if key[0].isupper():
                    QTest.keySequence(window.windowHandle(), each)
                else:
                    QTest.keyClick(window.windowHandle(), each)
                driving.turn()
        self.wait()

    def sample(self, name):
        self.session.mark_saved(self.session.work, None)
        self.window.opener.open_sample(name)
        self.wait()

    def tab(self, **focus):
        self.session.look_at(**focus)
        self.wait()
        return self.page

    def rows(self, view):
        model = (view if isinstance(view, TableView) else view.table).model()
        columns = range(model.columnCount())
        return [
            [model.index(r, c).data().lstrip() for c in columns] for r in range(model.rowCount())
        ]

    def metrics(self):
        model = self.bench.metrics.model
        return [model.row(place) for place in range(model.rowCount())]

    def metric(self, name):
        return next(row for row in self.metrics() if row.name.startswith(name))

    def explanation(self):
        return " ".join(remark.text for remark in self.bench.metrics.model.remarks)

    def plotted_texts(self):
        return [text.get_text() for text in self.canvas.figure.findobj(Text)]

    def pixel(self, x, y):
        across, up = self.canvas.axes.transData.transform((x, y)) / self.canvas.devicePixelRatioF()
        return QPoint(round(across), round(self.canvas.height() - up))

    def line(self, name):
        return next(line for line in self.canvas.axes.lines if line.get_gid() == name)

    def point(self):
        return tuple(self.line("point").get_xydata()[0])

    def open(self, text=SCORES, name="in.csv", encoding="utf-8"):
        path = self.folder / name
        path.write_text(text, encoding=encoding)
        self.window.opener.open(path)
        self.wait()
        return path

    def complaint(self):
        box = self.dialog
        assert isinstance(box, QMessageBox)
        text = box.text()
        box.accept()
        return text


@pytest.fixture(scope="session")
def prepared(qapp):
    QLocale.setDefault(QLocale("en_US"))  # Outside Linux, LANGUAGE does not reach Qt.
    application.prepare(qapp)


@pytest.fixture
def user(prepared, qtbot, tmp_path):
    before = len(QApplication.allWidgets())
    made = User(tmp_path)
    yield made
    made.wait()
    driving.discard(made.window)
    assert len(QApplication.allWidgets()) == before


@pytest.fixture
def answer(monkeypatch):
    """Say beforehand what the user will reply to a prompt."""
    return lambda prompt, reply: monkeypatch.setattr(prompts, prompt, lambda *_: reply)


@pytest.fixture
def replies(monkeypatch):
    """Presses the buttons with these texts in turn, and keeps the questions."""
    asked, wanted = [], []

    def choose(_, words, question, answers):
        asked.append(words(question))
        return [words(answer) for answer in answers].index(wanted.pop(0))

    monkeypatch.setattr(prompts, "choose", choose)
    yield lambda *texts: (wanted.extend(texts), asked)[1]
    assert wanted == []
