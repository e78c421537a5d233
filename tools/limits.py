"""Time each refusal in tests/fixtures/limits, and print the slowest and the hungriest.

Needs `cargo build --profile dist` and GNU `time`. Run it from the repository's root.
"""

import subprocess
from pathlib import Path


def refusal(game: Path) -> tuple[float, float]:
    """Give its seconds and megabytes."""
    command = ["time", "--format=%e %M %x", "target/dist/cropmark", "check", str(game)]
    done = subprocess.run(command, capture_output=True, check=False, text=True)
    seconds, kib, status = done.stderr.split()[-3:]
    if status != "1":
        raise SystemExit(f"{game} was not refused")
    return float(seconds), int(kib) * 1024 / 1e6


def main() -> None:
    costs = {game.stem: refusal(game) for game in Path("tests/fixtures/limits").glob("*.toml")}
    for index, unit in enumerate(["s", "MB"]):
        cost, name = max((cost[index], name) for name, cost in costs.items())
        print(f"{name}: {cost:.2f} {unit}")


if __name__ == "__main__":
    main()
