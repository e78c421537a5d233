"""Time the everyday release binary against the dist one, taking turns, and print a table.

Needs `cargo build --release` and `cargo build --profile dist`.
"""

import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from compare import BENCH, workload

ROOT = BENCH.parent
RUNS = 11


def seconds(profile: str, command: list[str], game: Path, out: Path) -> float:
    program = ROOT / "target" / profile / "cropmark"
    started = time.perf_counter()
    subprocess.run([program, *command, game, "--out", out], check=True, capture_output=True)
    return time.perf_counter() - started


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        games = {"tide": ROOT} | {game.name: game for game in sorted((ROOT / "games").iterdir())}
        games |= {f"{n:,} cards": workload(scratch / str(n), n) for n in [100, 1_000, 10_000]}
        jobs = [(["build"], game) for game in games] + [(["export", "png"], "duel")]
        print("| Job | dist | release | Ratio |\n|---|---|---|---|")
        for command, game in jobs:
            pairs = [
                [seconds(profile, command, games[game], scratch / "out") for profile in ["dist", "release"]]
                for _ in range(RUNS)
            ]
            dist, release = (statistics.median(times) for times in zip(*pairs))
            print(f"| {' '.join(command)} {game} | {dist:.3f} s | {release:.3f} s | {release / dist:.2f} |")


if __name__ == "__main__":
    main()
