"""Measure the figures in docs/performance.md: build time, memory, and save-to-page time.

Needs `cargo build --profile dist`, Chromium and chromedriver, on Linux. Run it from the repository's root.
"""

import json
import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

BINARY = "target/dist/cropmark"
RUNS = 15
# Each game's folder, and a variable that several of its pieces show.
GAMES = {".": "carry_limit", "games/voyage": "hull"}
# Resolves once the page shows the new value and has drawn every changed picture.
UPDATED = """
const [text, done] = arguments;
const look = async () => {
  if (!document.getElementById("pieces").textContent.includes(text)) return setTimeout(look, 2);
  await Promise.all([...document.querySelectorAll(".changed img")].map((image) => {
    image.loading = "eager";
    return image.decode();
  }));
  requestAnimationFrame(() => done(Date.now()));
};
look();
"""


@contextmanager
def listening(command: list[str], pattern: str) -> Iterator[str]:
    """Run a server, and give the address of the port that it announces."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            ports = (re.search(pattern, line) for line in server.stdout or [])
            yield f"http://127.0.0.1:{next(port for port in ports if port)[1]}"
        finally:
            server.terminate()


def call(url: str, body: object, method: str = "POST") -> Any:
    request = urllib.request.Request(url, json.dumps(body).encode(), method=method)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
        return json.load(answer)["value"]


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


def save_to_page(game: Path, variable: str, session: str) -> str:
    subprocess.run([BINARY, "printed", game], check=True, stdout=subprocess.DEVNULL)
    original = (game / "cards.toml").read_text()
    times: list[float] = []
    with listening([BINARY, "watch", str(game), "--port", "0"], r":(\d+)/") as page:
        call(f"{session}/url", {"url": page})
        for run in range(RUNS):
            time.sleep(1)
            value = 6 + run % 3
            edited = re.sub(rf"(?m)^{variable} = \d+", f"{variable} = {value}", original)
            saved = time.time() * 1000
            (game / "cards.toml").write_text(edited)
            script = {
                "script": UPDATED,
                "args": [f"{variable}: {original_value(original, variable)} → {value}"],
            }
            times.append(call(f"{session}/execute/async", script) - saved)
    return f"save to page {statistics.median(times):.0f} ms (slowest {max(times):.0f})"


def original_value(game: str, variable: str) -> str:
    return str(re.findall(rf"(?m)^{variable} = (\d+)", game)[0])


def main() -> None:
    flags = ["--headless", "--disable-gpu", "--disable-background-networking"]
    flags += ["--window-size=1400,1000"] + ["--no-sandbox"] * (os.geteuid() == 0)
    options = {"capabilities": {"alwaysMatch": {"goog:chromeOptions": {"args": flags}}}}
    with listening(["chromedriver", "--port=0"], r"successfully on port (\d+)") as driver:
        session = f"{driver}/session/{call(f'{driver}/session', options)['sessionId']}"
        try:
            for folder, variable in GAMES.items():
                with tempfile.TemporaryDirectory() as scratch:
                    shutil.copy(Path(folder, "cards.toml"), scratch)
                    shutil.copytree(Path(folder, "templates"), Path(scratch, "templates"))
                    game = Path(scratch)
                    print(f"{folder}: {build(game)}; {save_to_page(game, variable, session)}")
        finally:
            call(session, {}, "DELETE")


if __name__ == "__main__":
    main()
