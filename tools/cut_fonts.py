"""Rebuild fonts/builtin/ and fonts/builtin/looks/ from the font packages on npm.

Needs npm and fonttools. Run it from the repository's root. The fonts are cut
because a crate may be at most 10 MB packed.
"""

import subprocess
import tarfile
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from fontTools import subset  # type: ignore[import-untyped, import-not-found, unused-ignore]

TARGET = Path("fonts/builtin")
LOOKS = TARGET / "looks"
# The engine uses a family with this prefix only where it is named.
PREFIX = "Cropmark"


def span(first: int, last: int) -> set[int]:
    return set(range(first, last + 1))


def repertoire(encoding: str, lead_bytes: Iterable[int]) -> set[int]:
    """The characters of a legacy two-byte encoding, which lists the common ones."""
    pairs = (bytes([lead, trail]) for lead in lead_bytes for trail in range(0x40, 0xFF))
    texts = (pair.decode(encoding, "ignore") for pair in pairs)
    return {ord(text) for text in texts if len(text) == 1}


EUROPEAN = span(0, 0x52F) | span(0x1E00, 0x218F) | {0x2212, 0x25CC}
COMMON_CJK = (
    repertoire("gb2312", range(0xA1, 0xF8))
    | repertoire("big5", range(0xA1, 0xC7))
    | repertoire("euc_jp", range(0xB0, 0xD0))
    | span(0, 0x2BFF)
    | span(0x3000, 0x312F)
    | span(0xFF00, 0xFFEF)
)
# Latin letters and digits come from each look's other face.
CHINESE = (
    repertoire("gb2312", range(0xB0, 0xF8))
    | repertoire("big5", range(0xA4, 0xC7))
    | span(0x3000, 0x301F)
    | span(0xFF00, 0xFF65)
    | set(map(ord, "·—‘’“”…"))
)
GAME_SYMBOLS = span(0x2190, 0x23FF) | span(0x25A0, 0x27BF) | span(0x2B00, 0x2BFF)
MATHS = span(0x2190, 0x22FF) | span(0x27F0, 0x27FF) | span(0x2900, 0x297F)

# Package, style folder, file to write, characters to keep (None keeps the file whole).
FONTS: list[tuple[str, str, str, set[int] | None]] = [
    ("noto-sans@0.4.2", "400Regular", "NotoSans-Regular", EUROPEAN),
    ("noto-sans@0.4.2", "700Bold", "NotoSans-Bold", EUROPEAN),
    ("noto-sans@0.4.2", "400Regular_Italic", "NotoSans-Italic", EUROPEAN),
    ("noto-sans@0.4.2", "700Bold_Italic", "NotoSans-BoldItalic", EUROPEAN),
    ("noto-sans-sc@0.4.3", "400Regular", "NotoSansSC-Regular", None),
    ("noto-sans-sc@0.4.3", "700Bold", "NotoSansSC-Bold", COMMON_CJK),
    ("noto-sans-symbols-2@0.4.1", "400Regular", "NotoSansSymbols2-Regular", GAME_SYMBOLS),
    ("noto-sans-math@0.4.2", "400Regular", "NotoSansMath-Regular", MATHS),
]
# The same, but the file's name is made of the family and the style that it is given.
LOOK_FONTS: list[tuple[str, str, str, str, set[int]]] = [
    ("cinzel@0.4.2", "700Bold", "Cinzel", "Bold", EUROPEAN),
    ("crimson-pro@0.4.2", "500Medium", "Crimson", "Regular", EUROPEAN),
    ("crimson-pro@0.4.2", "500Medium_Italic", "Crimson", "Italic", EUROPEAN),
    ("crimson-pro@0.4.2", "700Bold", "Crimson", "Bold", EUROPEAN),
    ("crimson-pro@0.4.2", "700Bold_Italic", "Crimson", "Bold Italic", EUROPEAN),
    ("noto-serif-sc@0.4.3", "500Medium", "Noto Serif SC", "Regular", CHINESE),
    ("noto-serif-sc@0.4.3", "900Black", "Noto Serif SC", "Bold", CHINESE),
    ("barlow-condensed@0.4.1", "700Bold", "Barlow Condensed", "Bold", EUROPEAN),
    ("barlow@0.4.1", "500Medium", "Barlow", "Regular", EUROPEAN),
    ("barlow@0.4.1", "500Medium_Italic", "Barlow", "Italic", EUROPEAN),
    ("barlow@0.4.1", "700Bold", "Barlow", "Bold", EUROPEAN),
    ("barlow@0.4.1", "700Bold_Italic", "Barlow", "Bold Italic", EUROPEAN),
    ("inter-tight@0.4.2", "500Medium", "Inter Tight", "Regular", EUROPEAN),
    ("inter-tight@0.4.2", "800ExtraBold", "Inter Tight", "Bold", EUROPEAN),
    ("noto-sans-sc@0.4.3", "900Black", "Noto Sans SC Black", "Bold", CHINESE),
]


def unpack(package: str, scratch: Path) -> Path:
    folder = scratch / package
    if not folder.exists():
        command = ["npm", "pack", "--silent", f"@expo-google-fonts/{package}"]
        archive = subprocess.check_output(command, cwd=scratch, text=True).strip()
        with tarfile.open(scratch / archive) as tar:
            tar.extractall(folder, filter="data")
    return folder / "package"


def rename(font: Any, family: str, style: str) -> None:
    """Makes it a plain member of a family of four, so that <b> and <i> find it."""
    is_bold, is_italic = "Bold" in style, "Italic" in style
    post_script = f"{family}-{style}".replace(" ", "")
    names = {1: family, 2: style, 3: post_script, 4: f"{family} {style}", 6: post_script}
    for number in [*names, 16, 17, 25]:
        font["name"].removeNames(nameID=number)
    for number, name in names.items():
        font["name"].setName(name, number, 3, 1, 0x409)
    metrics = font["OS/2"]
    metrics.usWeightClass, metrics.usWidthClass = 700 if is_bold else 400, 5
    metrics.fsSelection = metrics.fsSelection & ~0x61 | (is_bold << 5 | is_italic or 0x40)
    font["head"].macStyle = is_bold | is_italic << 1
    if "STAT" in font:
        del font["STAT"]


def cut(source: Path, target: Path, keep: set[int], name: tuple[str, str] | None = None) -> None:
    options = subset.Options(hinting=False, name_IDs=["*"], notdef_outline=True)
    options.drop_tables += ["MATH", "vhea", "vmtx"]
    font = subset.load_font(source, options)
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=keep)
    subsetter.subset(font)
    if name:
        rename(font, *name)
    subset.save_font(font, target, options)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for package, style, name, keep in FONTS:
            folder = unpack(package, Path(scratch))
            source = next((folder / style).glob("*.ttf"))
            target = TARGET / f"{name}.ttf"
            if keep is None:
                target.write_bytes(source.read_bytes())
            else:
                cut(source, target, keep)
            licence = TARGET / f"{name.split('-')[0]}-OFL.txt"
            licence.write_bytes((folder / "LICENSE_FONT").read_bytes())
        for package, weight, family, style, kept in LOOK_FONTS:
            folder, stem = unpack(package, Path(scratch)), family.replace(" ", "")
            source = next((folder / weight).glob("*.ttf"))
            target = LOOKS / f"{stem}-{style.replace(' ', '')}.ttf"
            cut(source, target, kept, (f"{PREFIX} {family}", style))
            (LOOKS / f"{stem}-OFL.txt").write_bytes((folder / "LICENSE_FONT").read_bytes())


if __name__ == "__main__":
    main()
