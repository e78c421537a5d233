"""Rebuild crates/icons/icons.bin from the game-icons.net package on npm.

Usage: pack_icons.py [CHECKOUT]. Needs npm. Run it from the repository's root.

The package does not say who drew each icon, so tools/icon_authors.json does. After an upgrade,
CHECKOUT, a clone of github.com/game-icons/icons, supplies the authors of the new icons.
"""

import json
import re
import subprocess
import sys
import tarfile
import tempfile
import zlib
from collections import Counter
from itertools import pairwise
from pathlib import Path

PACKAGE = "@iconify-json/game-icons@1.2.4"
AUTHORS = Path("tools/icon_authors.json")
TARGET = Path("crates/icons/icons.bin")
SIDE = 512
# The repository's folders whose authors do not spell themselves so.
SPELLINGS = {
    "andymeneely": "Andy Meneely",
    "darkzaitzev": "DarkZaitzev",
    "generalace135": "GeneralAce135",
    "heavenly-dog": "HeavenlyDog",
    "lucasms": "Lucas",
    "priorblue": "PriorBlue",
    "seregacthtuf": "SeregaCthtuf",
    "spencerdub": "SpencerDub",
    "various-artists": "various artists",
}


def download() -> dict[str, str]:
    """Each icon's path data, by its name."""
    with tempfile.TemporaryDirectory() as scratch:
        command = ["npm", "pack", "--silent", PACKAGE]
        archive = subprocess.check_output(command, cwd=scratch, text=True).strip()
        with tarfile.open(Path(scratch, archive)) as tar:
            collection = json.load(tar.extractfile("package/icons.json") or sys.exit("no icons.json"))
    paths = {}
    for name, icon in collection["icons"].items():
        path = re.fullmatch(r'<path fill="currentColor" d="([^"]+)"/>', icon["body"])
        size = [icon.get(side, collection[side]) for side in ("width", "height")]
        if not path or size != [SIDE, SIDE] or not re.fullmatch(r"[a-z0-9-]+", name):
            sys.exit(f"{name} is not one path in a square of {SIDE}, with a plain name")
        paths[name] = path[1]
    return paths


def numbers(drawing: str) -> Counter[tuple[float, float]]:
    """Its pairs of neighbouring numbers, most of which outlast the package's rewriting of a path."""
    found = [round(float(number), 1) for number in re.findall(r"-?(?:\d*\.\d+|\d+)", drawing)]
    return Counter(pairwise(found))


def author_in(checkout: Path, name: str, path: str) -> str:
    """Two authors may have used one name, and the package has only one of their drawings."""
    files = sorted(checkout.glob(f"*/{name}.svg"))
    if not files:
        sys.exit(f"{checkout} has no {name}; add it to {AUTHORS}")
    own = numbers(path)
    shared = {file: (own & numbers(file.read_text(encoding="utf-8"))).total() for file in files}
    best, *others = sorted(files, key=lambda file: -shared[file])
    if others and shared[best] <= 2 * shared[others[0]]:
        sys.exit(f"{name} may be {best} or {others[0]}; look, and add it to {AUTHORS}")
    return SPELLINGS.get(best.parent.name, best.parent.name.replace("-", " ").title())


def pack(paths: dict[str, str], authors: dict[str, str]) -> bytes:
    """In the form that crates/icons/lib.rs describes."""
    index, drawings = "", bytearray()
    for name, path in sorted(paths.items()):
        packed = zlib.compress(path.encode(), level=9, wbits=-15)
        index += f"{name}\t{authors[name]}\t{len(drawings)}\n"
        drawings += packed
    return len(index.encode()).to_bytes(4, "little") + index.encode() + drawings


def main() -> None:
    paths = download()
    listed: dict[str, list[str]] = json.loads(AUTHORS.read_text(encoding="utf-8"))
    authors = {name: author for author, names in listed.items() for name in names}
    for name in sorted(paths.keys() - authors.keys()):
        if len(sys.argv) < 2:
            sys.exit(f"{AUTHORS} lacks {name}; give a checkout to look it up in")
        authors[name] = author_in(Path(sys.argv[1]), name, paths[name])
    listed = {}
    for name in sorted(paths):
        listed.setdefault(authors[name], []).append(name)
    lines = (f"{json.dumps(author)}: {json.dumps(names)}" for author, names in sorted(listed.items()))
    AUTHORS.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
    TARGET.write_bytes(pack(paths, authors))


if __name__ == "__main__":
    main()
