#!/usr/bin/env bash
# Renders the pictures in docs/images/ from real output. Needs poppler, ImageMagick and Chromium.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cargo build --release --quiet
cropmark=target/release/cropmark
$cropmark build --out "$scratch"
page() { pdftoppm -r 110 -f "$2" -l "$2" -singlefile -png "$scratch/$1.pdf" "$scratch/$3"; }
page card-stock 3 a
page card-stock 6 b
page plain-paper 1 c
convert "$scratch"/[abc].png -resize x900 -bordercolor '#d5dae1' -border 12 +append -quality 85 \
  docs/images/kit.jpg

# The walk-through's game, printed and then edited as it says.
block() { sed -n "/^\`\`\`$1/,/^\`\`\`\$/{/^\`\`\`/!p}" docs/balancing.md; }
game=$scratch/game
mkdir "$game"
block toml >"$game/cards.toml"
block csv >"$game/spells.csv"
$cropmark printed "$game"
sed -i 's/damage = 2/damage = 3/; s/attack,4/attack,5/; s/Wall,6/Wall,4/; s/Mend,3/Mend,5/' "$game"/*.{toml,csv}
$cropmark build "$game" --changed --revision v2 --out "$scratch"
page changed-card-stock 1 d
convert "$scratch/d.png" -resize x800 -bordercolor '#d5dae1' -border 8 -colors 256 docs/images/reprint.png

$cropmark watch "$game" --port 4748 &
trap 'kill $!; rm -rf "$scratch"' EXIT
sleep 1
flags=(--headless --disable-gpu --disable-background-networking --hide-scrollbars)
[ "$(id -u)" != 0 ] || flags+=(--no-sandbox)
chromium "${flags[@]}" --user-data-dir="$scratch/browser" --window-size=1240,520 --timeout=1500 \
  --screenshot=docs/images/watch.png http://127.0.0.1:4748/ 2>/dev/null
