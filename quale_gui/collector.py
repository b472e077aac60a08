"""Collecting Python's cyclic garbage only between events on the GUI thread.

Left to itself, the collector destroys widgets at any allocation: on a worker thread, or in the middle of a Qt
call that holds the lock which their destructors need.
"""

import gc

from PySide6.QtCore import QObject, QTimer

_MILLISECONDS = 200


class Collector(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        self._timer = QTimer(self, interval=_MILLISECONDS)
        self._timer.timeout.connect(self._collect)
        self._timer.start()

    def spare_the_living(self) -> None:
        """Loading kernels leaves many lasting objects, and going through them again would cost several frames."""
        gc.freeze()

    def _collect(self) -> None:
        due = [count >= limit for count, limit in zip(gc.get_count(), gc.get_threshold(), strict=True)]
        if due[0]:
            gc.collect(2 if due[2] else 1 if due[1] else 0)
