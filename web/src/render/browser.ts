import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createReadStream } from "node:fs";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { fileURLToPath } from "node:url";
import { launchChromium } from "./chromium";
import { type Darkroom, InputError, type Shot } from "./shot";

/** The files of a bake that the page reads. */
export const pageFiles = ["rivers.json", "height.tif", "water.glb", "water.json"];

/** Serves the page and the bake on loopback, under a path that no other user of the machine can guess. */
async function serve(folder: string): Promise<{ server: Server; address: string }> {
  const root = `/${randomUUID()}/`;
  const files = new Map(pageFiles.map((name) => [root + name, join(folder, name)]));
  files.set(`${root}page.js`, fileURLToPath(new URL("page.js", import.meta.url)));
  const server = createServer(({ url = "" }, response) => {
    const file = files.get(url);
    if (file) {
      response.setHeader("Content-Type", url.endsWith(".js") ? "text/javascript" : "application/octet-stream");
      pipeline(createReadStream(file), response, () => {}); // The page reports a file that is cut short.
    } else if (url === root) {
      response.setHeader("Content-Type", "text/html");
      response.end('<!doctype html><link rel="icon" href="data:,"><script type="module" src="page.js"></script>');
    } else {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { server, address: `http://127.0.0.1:${(server.address() as AddressInfo).port}${root}` };
}

/** Loads a bake into headless Chromium, and lends `work` a function that makes a PNG of it. */
export async function withBake(
  folder: string,
  work: (develop: (shot: Shot) => Promise<Buffer>) => Promise<void>,
): Promise<void> {
  const browser = await launchChromium();
  const { server, address } = await serve(folder);
  try {
    const page = await browser.newPage();
    // three.js only logs a shader that does not compile, or a texture that does not load.
    const faults: string[] = [];
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.message));
    await page.goto(address, { timeout: 0 });
    await work(async (shot) => {
      const result = await page.evaluate(
        (asked) => (globalThis as unknown as Darkroom).develop(asked).catch((error: Error) => ({ why: error.message })),
        shot,
      );
      if (typeof result !== "string") throw new InputError(`${folder}: ${result.why}`);
      if (faults.length > 0) throw new Error(faults.join("\n"));
      return Buffer.from(result, "base64");
    });
  } finally {
    await browser.close();
    server.close();
  }
}
