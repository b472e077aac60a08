"""Every benchmark of speed, one after another. The window's need a display; on a server:

xvfb-run -s "-screen 0 1366x768x24" python -m benchmarks
"""

import subprocess
import sys
import tempfile
from pathlib import Path


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        long_run = str(Path(folder) / "long.quale")
        for name, *arguments in (
            ["rail_speed"],
            ["loop_speed"],
            ["grid_speed"],
            ["own_world_speed"],
            ["gym_speed"],
            ["study_speed"],
            ["feature_speed"],
            ["long_run", "--out", long_run],
            ["launch_speed"],
            ["window_speed", "--run", long_run],
        ):
            print(f"\n== {name}", flush=True)
            subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments], check=True)


if __name__ == "__main__":
    main()
