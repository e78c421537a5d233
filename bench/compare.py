"""Time cold builds of the same deck by cropmark and Typst, taking turns, and print a table.

Usage: compare.py [CARDS...]

Needs `cargo build --profile dist`, `typst` and GNU `time` on the PATH, and Noto Color Emoji installed.
"""

import csv
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

BENCH = Path(__file__).resolve().parent
CROPMARK = BENCH.parent / "target/dist/cropmark"
RUNS = 9
COPIES = 100


@dataclass
class Contender:
    command: list[str]
    folder: Path
    pdf: str
    times: list[float] = field(default_factory=list)
    peak_bytes: int = 0

    def run(self) -> None:
        shutil.rmtree(self.folder / "out", ignore_errors=True)
        (self.folder / "out").mkdir()
        started = time.perf_counter()
        # A child of this script would start out with Python's own memory on its account.
        done = subprocess.run(
            ["time", "--format=%M", *self.command],
            cwd=self.folder,
            capture_output=True,
            check=True,
            text=True,
        )
        self.times.append(time.perf_counter() - started)
        self.peak_bytes = max(self.peak_bytes, int(done.stderr.split()[-1]) * 1024)

    def seconds(self) -> float:
        return statistics.median(self.times)

    def __str__(self) -> str:
        size = (self.folder / self.pdf).stat().st_size
        return f"{self.seconds():.3f} s, {self.peak_bytes / 1e6:.0f} MB, {size / 1e3:,.0f} kB"


def workload(folder: Path, cards: int) -> Path:
    shutil.copytree(BENCH, folder, ignore=shutil.ignore_patterns("out"))
    subprocess.run([sys.executable, "generate.py", str(cards), "."], cwd=folder, check=True)
    return folder


def cropmark(folder: Path) -> Contender:
    return Contender([str(CROPMARK), "build"], folder, "out/card-stock.pdf")


def typst(folder: Path) -> Contender:
    emoji = ["fc-match", "--format=%{file}", "Noto Color Emoji"]
    fonts = folder / "typst-fonts"
    fonts.mkdir()
    shutil.copy(subprocess.check_output(emoji, text=True), fonts)
    for font in (BENCH.parent / "fonts/builtin").glob("NotoSansSC-*.ttf"):
        shutil.copy(font, fonts)
    flags = ["--ignore-system-fonts", "--font-path", fonts.name, "--no-pdf-tags"]
    command = ["typst", "compile", *flags, "deck.typ", "out/deck.pdf"]
    return Contender(command, folder, "out/deck.pdf")


def with_copies(folder: Path) -> Path:
    with (folder / "cards.csv").open(encoding="utf-8", newline="") as file:
        head, *rows = csv.reader(file)
    with (folder / "cards.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([[*head, "count"], *([*row, str(COPIES)] for row in rows)])
    return folder


def main() -> None:
    counts = [int(count) for count in sys.argv[1:]] or [100, 1_000, 10_000]
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        ours = [cropmark(workload(scratch / f"ours{count}", count)) for count in counts]
        theirs = [typst(workload(scratch / f"theirs{count}", count)) for count in counts]
        designs = max(counts[-1] // COPIES, 1)
        copies = cropmark(with_copies(workload(scratch / "copies", designs)))
        for _ in range(RUNS):
            for contender in [*(one for pair in zip(ours, theirs) for one in pair), copies]:
                contender.run()
        print("| Cards | cropmark | Typst | Times as fast |\n|---|---|---|---|")
        for count, our, their in zip(counts, ours, theirs):
            print(f"| {count:,} | {our} | {their} | {their.seconds() / our.seconds():.1f} |")
        share = copies.seconds() / ours[-1].seconds()
        print(f"\n{designs} cards × {COPIES} copies: {copies}; {share:.2f} of the last row's time")


if __name__ == "__main__":
    main()
