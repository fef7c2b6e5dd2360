import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";
import { InputError } from "./shot";

function findChromium(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const usual = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((at) => join(at, name)),
  );
  const found = (process.env.CHROMIUM ? [process.env.CHROMIUM] : usual).find(existsSync);
  if (!found) throw new InputError("Chromium was not found. Install it, or set CHROMIUM to the path of its program.");
  return found;
}

/** Headless, and drawing in software. */
export function launchChromium(): Promise<Browser> {
  return chromium.launch({
    executablePath: findChromium(),
    args: [
      "--use-angle=swiftshader",
      "--enable-unsafe-swiftshader",
      "--disable-gpu-watchdog",
      "--disable-quic",
      // The page round the canvas is quicker drawn directly than through an emulated card.
      "--disable-gpu-compositing",
      "--disable-accelerated-2d-canvas",
    ],
  });
}
