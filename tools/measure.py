"""Measure the two games for docs/performance.md: build time, memory and PDF size.

Needs `cargo build --profile dist`, on Linux. Run it from the repository's root.
"""

import os
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

BINARY = "target/dist/cropmark"
RUNS = 15
GAMES = [".", "games/voyage"]


def build(game: Path) -> str:
    times: list[float] = []
    peak_kib = 0
    for _ in range(RUNS):
        started = time.perf_counter()
        process = subprocess.Popen([BINARY, "build", game], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        times.append(time.perf_counter() - started)
        peak_kib = max(peak_kib, usage.ru_maxrss)
        if status:
            raise SystemExit(f"{game} does not build")
    size = sum(pdf.stat().st_size for pdf in game.glob("out/*.pdf"))
    return f"build {statistics.median(times):.2f} s, {peak_kib // 1024} MiB, {size // 1000} kB"


def main() -> None:
    for folder in GAMES:
        with tempfile.TemporaryDirectory() as scratch:
            shutil.copy(Path(folder, "cards.toml"), scratch)
            shutil.copytree(Path(folder, "templates"), Path(scratch, "templates"))
            print(f"{folder}: {build(Path(scratch))}")


if __name__ == "__main__":
    main()
