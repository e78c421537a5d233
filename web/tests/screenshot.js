// Usage: node screenshot.js ADDRESS WIDTHxHEIGHT FILE. For the manual's pictures.

import { execFileSync } from "node:child_process";
import { argv } from "node:process";
import { chromium } from "playwright-core";

const [address, size, path] = argv.slice(2);
const [width, height] = size.split("x").map(Number);
const browser = await chromium.launch({ executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim() });
const page = await browser.newPage({ viewport: { width, height }, locale: "en" });
await page.goto(address);
await page.locator(".picture.loaded").first().waitFor();
await page.waitForTimeout(4000);
await page.screenshot({ path });
await browser.close();
