"""Paint the landscapes of games/lantern/art/ again. Run it from the repository's root."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

TARGET = Path("games/lantern/art")
# In tenths of a mm, and square, so that upright and sideways cards can each take their part.
SIDE = 940


def mix(one: str, other: str, share: float) -> str:
    channels = zip(bytes.fromhex(one[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in channels).hex()


@dataclass
class Scene:
    """Shapes are added from the back to the front, and grow darker as they come nearer."""

    name: str
    zenith: str
    middle: str
    horizon: str
    near: str

    def __post_init__(self) -> None:
        self.chance = random.Random(self.name)
        self.parts: list[str] = []
        self.definitions: list[str] = []
        sky = self.gradient(0, 600, self.zenith, self.middle, self.horizon)
        self.shape(f"M0 0H{SIDE}V{SIDE}H0Z", sky)

    def gradient(self, top: float, bottom: float, *colors: str) -> str:
        name = f"g{len(self.definitions)}"
        stops = "".join(
            f'<stop offset="{index / (len(colors) - 1):g}" stop-color="{color}"/>'
            for index, color in enumerate(colors)
        )
        place = f'gradientUnits="userSpaceOnUse" x2="0" y1="{top:.0f}" y2="{bottom:.0f}"'
        self.definitions.append(f'<linearGradient id="{name}" {place}>{stops}</linearGradient>')
        return f"url(#{name})"

    def shape(self, path: str, fill: str, opacity: float = 1) -> None:
        faded = f' fill-opacity="{opacity:g}"' if opacity < 1 else ""
        self.parts.append(f'<path fill="{fill}"{faded} d="{path}"/>')

    def tone(self, depth: float) -> str:
        haze = mix(self.horizon, self.middle, min(1, 0.35 + depth * 1.5))
        return mix(haze, self.near, depth)

    def misty(self, depth: float, top: float, height: float) -> str:
        mist = mix(self.tone(depth), self.horizon, 0.55 * (1 - depth))
        return self.gradient(top, top + height, self.tone(depth), mist)

    def specks(self, count: int, top: int, bottom: int, color: str, size: float) -> None:
        for width in (size, size * 0.55):
            spots = "".join(
                f"M{self.chance.randrange(SIDE)} {self.chance.randrange(top, bottom)}h.1"
                for _ in range(count if width < size else count // 4)
            )
            pen = f'stroke="{color}" stroke-width="{width:.1f}" stroke-linecap="round"'
            self.parts.append(f'<path {pen} d="{spots}"/>')

    def orb(self, x: int, y: int, radius: int, color: str) -> None:
        for step in (2.6, 2.0, 1.55, 1.22):
            self.shape(circle(x, y, radius * step), color, 0.1)
        self.shape(circle(x, y, radius), color)

    def rays(self, x: int, y: int, color: str) -> None:
        path, angle = "", 0.0
        while angle < math.tau:
            width = self.chance.uniform(0.04, 0.16)
            ends = [(x + 1300 * math.cos(a), y + 1300 * math.sin(a)) for a in (angle, angle + width)]
            path += polygon([(x, y), *ends])
            angle += width + self.chance.uniform(0.1, 0.25)
        self.shape(path, color, 0.08)

    def clouds(self, top: int, bottom: int, color: str, opacity: float) -> None:
        for _ in range(7):
            x, y = self.chance.randrange(-150, SIDE - 100), self.chance.randrange(top, bottom)
            path, start = f"M{x} {y}", x
            for share in (0.4, 0.75, 1.15, 0.8, 0.55, 0.35):
                width = share * self.chance.uniform(50, 85)
                rise = (share - 0.62) * -22 if x - start < 130 else (share + 0.1) * 5
                path += f"a{width * 0.62:.0f} {width * 0.4:.0f} 0 0 1 {width:.0f} {rise:.0f}"
                x += round(width)
            self.shape(f"{path}L{x + 40} {y + 4}H{start - 40}Z", color, opacity)

    def aurora(self, color: str) -> None:
        for band in range(3):
            phase, path = self.chance.uniform(0, 6), ""
            for x in range(0, SIDE, 9):
                foot = 190 + band * 75 + 60 * math.sin(x / 170 + phase) + 18 * math.sin(x / 47)
                height = self.chance.uniform(70, 120) + 50 * math.sin(x / 90 + band)
                path += f"M{x} {foot:.0f}h11l{height * 0.2 - 5:.0f} {-height * 1.5:.0f}Z"
            self.shape(path, color, 0.3)

    def peaks(self, base: int, height: int, depth: float, light: str) -> None:
        summits = [(x + self.chance.randint(-60, 60), self.chance.uniform(0.55, 1)) for x in range(20, 1000, 215)]
        for x, share in sorted(summits, key=lambda summit: -summit[1]):
            top, reach = (x, base - height * share), height * share * 1.15
            left, right = (self.jagged(top, (x + way * reach, base + 40), 5) for way in (-1, 1))
            spine = self.jagged(top, (x + self.chance.uniform(-0.1, 0.4) * reach, base + 40), 4, 0.3)
            foot = [(right[-1][0], SIDE), (left[-1][0], SIDE)]
            self.shape(polygon([*reversed(left), *right, *foot]), self.misty(depth, top[1], height))
            mist = mix(self.tone(depth), self.horizon, 0.55 * (1 - depth))
            lit = self.gradient(top[1], base + 20, mix(self.tone(depth), light, 0.75), mist)
            self.shape(polygon([*reversed(left), *spine]), lit)

    def jagged(
        self, start: tuple[float, float], end: tuple[float, float], rounds: int, rough: float = 0.13
    ) -> list[tuple[float, float]]:
        if rounds == 0:
            return [start, end]
        shift = math.dist(start, end) * rough
        middle = (
            (start[0] + end[0]) / 2 + self.chance.uniform(-shift, shift),
            (start[1] + end[1]) / 2 + self.chance.uniform(-shift, shift) * 0.4,
        )
        return self.jagged(start, middle, rounds - 1, rough)[:-1] + self.jagged(middle, end, rounds - 1, rough)

    def hill(self, base: int, swell: int, depth: float) -> Callable[[float], float]:
        phase, length = self.chance.uniform(0, 6), self.chance.uniform(130, 220)

        def height(x: float) -> float:
            return base + swell * (math.sin(x / length + phase) + 0.3 * math.sin(x / 61 + 2 * phase))

        crest = [(x, height(x)) for x in range(0, SIDE + 1, 10)]
        self.shape(polygon([*crest, (SIDE, SIDE), (0, SIDE)]), self.misty(depth, base - swell, 190))
        return height

    def firs(self, base: int, size: int, depth: float, clearing: int = 0) -> None:
        ground, path, x = self.hill(base, 22, depth), "", 0.0
        while x < SIDE:
            tall = size * self.chance.uniform(0.55, 1.1)
            if abs(x - SIDE / 2) >= clearing:
                path += self.fir(x, ground(x) + 8, tall)
            x += size * self.chance.uniform(0.16, 0.36)
        self.shape(path, self.tone(depth))

    def fir(self, x: float, y: float, tall: float) -> str:
        tiers = max(4, round(tall / 20))
        sides: list[list[tuple[float, float]]] = [[], []]
        for tier in range(1, tiers + 1):
            level, reach = y - tall + tall * tier / tiers, tall * 0.2 * (tier / tiers) ** 0.85
            for side, way in zip(sides, (-1, 1), strict=True):
                bough = reach * self.chance.uniform(0.8, 1.2)
                side += [(x + way * bough, level), (x + way * bough * 0.45, level - tall * 0.015)]
        return polygon([(x, y - tall), *sides[1], *reversed(sides[0])])

    def tree(self, x: float, y: float, tall: float, depth: float, crown: str = "") -> None:
        limbs: dict[int, str] = {}
        leaves = []

        def grow(x: float, y: float, angle: float, length: float, level: int) -> None:
            end = (x + length * math.sin(angle), y - length * math.cos(angle))
            bend = self.chance.uniform(-0.25, 0.25) * length
            curve = f"Q{(x + end[0]) / 2 + bend:.0f} {(y + end[1]) / 2:.0f} {end[0]:.0f} {end[1]:.0f}"
            limbs[level] = limbs.get(level, "") + f"M{x:.0f} {y:.0f}{curve}"
            if level > 3:
                leaves.append(circle(*end, tall * self.chance.uniform(0.025, 0.06)))
            for way in (-1, 1) if level < 6 else ():
                turn = way * self.chance.uniform(0.25, 0.7)
                grow(*end, angle + turn, length * self.chance.uniform(0.62, 0.82), level + 1)

        grow(x, y, 0, tall * 0.3, 0)
        if crown:
            self.shape("".join(leaves[::2]), mix(crown, self.tone(depth), 0.45))
        for level, path in limbs.items():
            pen = f'stroke="{self.tone(depth)}" stroke-width="{tall * 0.06 * 0.62**level:.1f}"'
            self.parts.append(f'<path fill="none" stroke-linecap="round" {pen} d="{path}"/>')
        if crown:
            self.shape("".join(leaves[1::2]), crown, 0.85)

    def towers(self, middle: int, base: int, size: int, depth: float, count: int) -> None:
        walls, windows = "", ""
        for index in range(count):
            place = index - (count - 1) / 2
            x = middle + place * size * 0.15
            top = base - size * (1 - 1.35 * abs(place) / count) * self.chance.uniform(0.62, 0.9)
            half = size * self.chance.uniform(0.045, 0.062)
            eave, tip = half * 1.4, top - half * self.chance.uniform(3, 4.5)
            outline = [(half, base + 60), (half, top + half), (eave, top + half * 0.6), (eave, top), (half * 0.45, (top + tip) / 2 + 3), (0, tip)]
            walls += polygon([(x - dx, y) for dx, y in outline] + [(x + dx, y) for dx, y in reversed(outline)])
            walls += f"M{x - size * 0.1:.0f} {(top + 2 * base) / 3:.0f}h{size * 0.2:.0f}V{base + 60}h{-size * 0.2:.0f}Z"
            for y in range(round(top + half * 2), base - 10, round(size * 0.11)):
                if self.chance.random() < 0.6:
                    windows += f"M{x - half * 0.22:.0f} {y}q{half * 0.22:.0f} {-half * 0.6:.0f} {half * 0.44:.0f} 0v{half * 0.6:.0f}h{-half * 0.44:.0f}Z"
        self.shape(walls, self.tone(depth))
        self.shape(windows, "#ffe08a")

    def arches(self, top: int, span: int, depth: float) -> None:
        pier, path = span // 5, f"M-40 {top}H{SIDE + span}V{SIDE}H-40Z"
        for x in range(-20, SIDE, span):
            radius = (span - pier) / 2
            path += f"M{x + pier} {SIDE}h{2 * radius:.0f}V{top + radius + 26:.0f}a{radius:.0f} {radius:.0f} 0 0 0 {-2 * radius:.0f} 0Z"
            path += f"M{x + pier // 2 - 5} {top}v-26h10v26Z"
        self.shape(path, self.misty(depth, top, 330))
        for x in range(-20, SIDE, span):
            self.orb(x + pier // 2, top - 32, 7, "#ffe08a")

    def water(self, level: int, shine: int, color: str) -> None:
        self.shape(f"M0 {level}H{SIDE}V{SIDE}H0Z", self.gradient(level, SIDE, self.horizon, self.middle, self.zenith))
        glints, ripples = "", ""
        for step in range(46):
            y, length = level + 3 + step**1.45, self.chance.uniform(25, 60) + step * 2.5
            lens = f" {y:.0f}q{length / 2:.0f} {-2 - step / 7:.0f} {length:.0f} 0q{-length / 2:.0f} {2 + step / 7:.0f} {-length:.0f} 0"
            glints += f"M{shine - length / 2 + self.chance.uniform(-1, 1) * (20 + step * 1.6):.0f}{lens}"
            ripples += "".join(f"M{self.chance.randrange(-50, SIDE)}{lens}" for _ in range(2))
        self.shape(ripples, self.near, 0.22)
        self.shape(glints, color, 0.8)

    def bank(self, base: int) -> None:
        """The dark ground in front, on which the cards' figures stand."""
        ground, path = self.hill(base, 12, 1), ""
        for _ in range(170):
            x, tall = self.chance.uniform(0, SIDE), self.chance.uniform(10, 34)
            lean = self.chance.uniform(-0.5, 0.5) * tall
            path += f"M{x:.0f} {ground(x) + 4:.0f}q0 {-tall / 2:.0f} {lean:.0f} {-tall:.0f}q{4 - lean:.0f} {tall / 2:.0f} {5 - lean:.0f} {tall:.0f}Z"
        self.shape(path, self.near)

    def save(self) -> None:
        head = f'<svg xmlns="http://www.w3.org/2000/svg" width="94mm" height="94mm" viewBox="0 0 {SIDE} {SIDE}">'
        lines = [head, "<defs>", *self.definitions, "</defs>", *self.parts, "</svg>", ""]
        (TARGET / f"{self.name}.svg").write_text("\n".join(lines))


def circle(x: float, y: float, radius: float) -> str:
    turn = f"a{radius:.0f} {radius:.0f} 0 1 1"
    return f"M{x - radius:.0f} {y:.0f}{turn} {2 * round(radius)} 0{turn} {-2 * round(radius)} 0Z"


def polygon(points: list[tuple[float, float]]) -> str:
    return "M" + " ".join(f"{x:.0f} {y:.0f}" for x, y in points) + "Z"


def forest() -> Scene:
    scene = Scene("forest", "#0f3b3c", "#3f9470", "#f3efa6", "#06181a")
    scene.rays(470, 360, "#fffbd0")
    scene.orb(470, 360, 120, "#fffbd0")
    for base, size, depth, clearing in ((520, 90, 0.14, 0), (575, 150, 0.36, 110), (640, 290, 0.64, 190), (720, 520, 0.88, 270)):
        scene.firs(base, size, depth, clearing)
    scene.bank(740)
    scene.specks(70, 330, 760, "#f6ff9a", 7)
    return scene


def mountains() -> Scene:
    scene = Scene("mountains", "#27306e", "#b0608f", "#ffd9a0", "#150f2c")
    scene.specks(60, 0, 240, "#ffffff", 4)
    scene.orb(450, 350, 115, "#fff1c9")
    scene.clouds(200, 430, "#ffd2b8", 0.3)
    scene.peaks(560, 270, 0.26, "#fff0dc")
    scene.peaks(660, 200, 0.52, "#f29c8c")
    scene.firs(700, 90, 0.8)
    scene.bank(770)
    return scene


def lake() -> Scene:
    scene = Scene("lake", "#081638", "#24569a", "#a8e3ee", "#040b1d")
    scene.specks(150, 0, 400, "#ffffff", 4.5)
    scene.orb(470, 340, 125, "#f2fbff")
    scene.clouds(250, 450, "#cfeaff", 0.2)
    scene.peaks(540, 150, 0.3, "#cfeaff")
    scene.firs(535, 55, 0.6, 150)
    scene.water(560, 470, "#f2fbff")
    scene.firs(790, 480, 1, 300)
    return scene


def dunes() -> Scene:
    scene = Scene("dunes", "#7a2a3a", "#e2743a", "#ffe6a1", "#2c0e14")
    scene.rays(470, 390, "#fff6d6")
    scene.orb(470, 390, 140, "#fff6d6")
    scene.clouds(170, 380, "#ffd9a0", 0.25)
    scene.towers(690, 520, 190, 0.2, 5)
    for base, depth in ((520, 0.14), (580, 0.34), (655, 0.58), (750, 0.86)):
        scene.hill(base, 34, depth)
    return scene


def citadel() -> Scene:
    scene = Scene("citadel", "#1c1545", "#7047a3", "#ffc7b0", "#0d0820")
    scene.specks(110, 0, 330, "#ffffff", 4)
    scene.orb(470, 350, 135, "#ffe9dc")
    scene.clouds(230, 460, "#f3c4e6", 0.25)
    scene.peaks(600, 170, 0.2, "#ffd9d0")
    scene.towers(230, 600, 360, 0.52, 7)
    scene.towers(760, 610, 270, 0.46, 5)
    scene.firs(640, 60, 0.66)
    scene.bank(740)
    return scene


def glacier() -> Scene:
    scene = Scene("glacier", "#061226", "#14527a", "#b5f5e6", "#04101c")
    scene.specks(170, 0, 420, "#ffffff", 4)
    scene.aurora("#6dffc0")
    scene.orb(470, 370, 120, "#eafff6")
    scene.peaks(570, 220, 0.3, "#ffffff")
    scene.water(590, 470, "#c9fff0")
    scene.firs(770, 260, 1, 250)
    scene.specks(90, 300, 800, "#ffffff", 6)
    return scene


def marsh() -> Scene:
    scene = Scene("marsh", "#171a24", "#55664a", "#e3e6a8", "#090c0b")
    scene.orb(480, 350, 125, "#f4f4c8")
    scene.clouds(220, 450, "#2c3630", 0.3)
    scene.firs(540, 60, 0.2)
    scene.tree(650, 570, 240, 0.4)
    scene.water(570, 480, "#f4f4c8")
    scene.tree(190, 740, 620, 0.9)
    scene.tree(800, 750, 540, 0.94)
    scene.bank(735)
    scene.specks(30, 480, 740, "#c8ff9a", 9)
    return scene


def embers() -> Scene:
    scene = Scene("embers", "#1c070c", "#a3201c", "#ffc04d", "#140406")
    scene.rays(470, 400, "#ffb347")
    scene.orb(470, 370, 130, "#ffdf8a")
    scene.clouds(130, 400, "#2a0a0c", 0.35)
    scene.peaks(600, 200, 0.42, "#ff9a3c")
    scene.water(610, 470, "#ffe27a")
    scene.peaks(790, 150, 0.92, "#7a1a14")
    scene.specks(110, 150, 760, "#ffd166", 6)
    return scene


def bridge() -> Scene:
    scene = Scene("bridge", "#173a63", "#4f9bb5", "#ffeccb", "#0a1c2b")
    scene.rays(470, 340, "#fffaf0")
    scene.orb(470, 340, 115, "#fffaf0")
    scene.clouds(180, 420, "#ffffff", 0.35)
    scene.peaks(600, 230, 0.16, "#ffffff")
    scene.arches(520, 165, 0.56)
    scene.firs(760, 200, 0.85, 170)
    scene.bank(790)
    return scene


def orchard() -> Scene:
    scene = Scene("orchard", "#4a2a5e", "#d9707a", "#ffeab8", "#241023")
    scene.orb(470, 370, 125, "#fff8e0")
    scene.clouds(190, 420, "#ffe3d6", 0.3)
    scene.hill(530, 28, 0.14)
    scene.towers(600, 575, 110, 0.32, 5)
    scene.hill(590, 20, 0.34)
    scene.hill(665, 22, 0.62)
    scene.tree(170, 750, 600, 0.95, "#ffc2cf")
    scene.tree(800, 750, 520, 0.95, "#ffc2cf")
    scene.bank(740)
    scene.specks(70, 260, 780, "#ffe0e6", 8)
    return scene


if __name__ == "__main__":
    TARGET.mkdir(parents=True, exist_ok=True)
    for paint in (forest, mountains, lake, dunes, citadel, glacier, marsh, embers, bridge, orchard):
        paint().save()
