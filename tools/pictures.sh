#!/usr/bin/env bash
# Renders the pictures in docs/images/ from real output. Needs poppler and ImageMagick.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cargo run --release --quiet -- build --out "$scratch"
page() { pdftoppm -r 110 -f "$2" -l "$2" -singlefile -png "$scratch/$1.pdf" "$scratch/$3"; }
page card-stock 3 a
page card-stock 6 b
page plain-paper 1 c
convert "$scratch"/[abc].png -resize x900 -bordercolor '#d5dae1' -border 12 +append -quality 85 \
  docs/images/kit.jpg
