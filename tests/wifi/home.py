"""The whole program beside the fake NetworkManager."""

from dataclasses import replace

from boardctl.basics import Button
from boardctl.feedback.display.layout import Rows
from boardctl.game.wifi import JoinNetwork, StartHotspot
from boardctl.mock.rig import Rig
from boardctl.wifi.companion import WifiControl

PASSWORD = "correct horse"


class Board(Rig):
    def __init__(self, data_dir, bus):
        super().__init__(data_dir)
        self.radio = WifiControl(bus, self.app.tell)
        self.app.join(self.radio)

    @property
    def shown(self):
        return self.app._layout.body

    def reaches(self, radio):
        self.wait_for(lambda view: view.wifi.radio.name.lower() == radio)
        return self.view.wifi

    def open_hotspot(self):
        self.send(StartHotspot(leave_network=True))
        return self.reaches("hotspot")

    def join(self, name, password=""):
        """The title on the display, once all is done."""
        self.send(JoinNetwork(name, password))
        self.wait_for(lambda view: view.wifi.radio.name not in ("JOINING", "STARTING"))
        return self.shown.title

    def choose(self, *labels):
        for label in labels:
            if isinstance(self.shown, Rows):
                rows = [row for row, _ in self.shown.rows]
                self.press(*[Button.UP] * ((self.shown.cursor - rows.index(label)) % len(rows)), Button.OK)
            else:
                self.press(next(button for button, text in self.app._layout.keys if text == label))


def without_attempt(wifi):
    return replace(wifi, attempt=None)
