"""From starting Python to a painted window, and to the first generation. Needs a display.

python -m benchmarks.launch_speed
"""

import os
import subprocess
import sys
import tempfile
import time

_LAUNCH = """
import sys, time
from quale_gui.display import start_qt
start_qt()
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication
from quale_gui.shell.window import MainWindow
window = MainWindow(QSettings(sys.argv[1] + "/window.ini", QSettings.Format.IniFormat))
window.show()
QApplication.processEvents()
print(time.time())
window.bench.evolution.advanced.connect(lambda: (print(time.time()), window.close()))
window.bench.evolution.step()
QApplication.exec()
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"XDG_CACHE_HOME": folder, "XDG_DATA_HOME": folder}
        for launch in ("first launch", "later launch"):
            started = time.time()
            stamps = subprocess.check_output([sys.executable, "-c", _LAUNCH, folder], env=environment).split()
            window, generation = (float(stamp) - started for stamp in stamps[:2])
            print(f"{launch}: window in {window:.1f} s, first generation in {generation:.1f} s")


if __name__ == "__main__":
    main()
