// Runs the real program, and opens its inspector in Chromium.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const fixtures = fileURLToPath(new URL("../fixtures", import.meta.url));
let browser;

before(async () => {
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-quic"] });
});
after(() => browser.close());

async function startHost(folder, experience, options) {
  const words = ["run", experience, "--path", `${fixtures}/cli/project/plugins`, "--inspect", "0", ...options];
  const child = spawn(process.env.DAVIT, words, { cwd: folder, stdio: ["ignore", "ignore", "pipe"] });
  const ended = once(child, "close");
  let log = "";
  const address = await new Promise((resolve, reject) => {
    child.stderr.on("data", (text) => {
      const found = /^(http:\S+)\n/m.exec((log += text));
      if (found) resolve(found[1]);
    });
    ended.then(() => reject(new Error(log)));
  });
  const [root, token] = address.split("#token=");

  /** Runs lines that must succeed, past the page. It gives the last reply. */
  async function say(...lines) {
    let reply;
    for (const body of lines) {
      const headers = { Authorization: `Bearer ${token}` };
      reply = await (await fetch(`${root}api/command`, { method: "POST", headers, body })).json();
      assert.ok(reply.ok, `${body}: ${reply.error}`);
    }
    return reply;
  }

  async function stop() {
    child.kill();
    assert.equal((await ended)[0], 0, log);
  }
  return { root, address, say, stop };
}

/**
 * A test that gets { page, open, say, stop, root, address }. It fails if the page throws, breaks its
 * policy or asks anything of another server, or if the program does not end cleanly.
 * `prepare` may write to the program's folder, and give an experience to run.
 */
export function pageTest(name, { options = [], prepare, ...context }, run) {
  test(name, async (t) => {
    const folder = mkdtempSync(join(tmpdir(), "davit-browser-"));
    t.after(() => rmSync(folder, { recursive: true }));
    const host = await startHost(folder, prepare?.(folder) ?? `${fixtures}/inspector/experiences/day.json`, options);
    const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, ...context });
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("console", (message) => message.text().startsWith("Failed to load") || faults.push(message.text()));
    page.on("request", (request) => request.url().startsWith(host.root) || faults.push(request.url()));
    const open = (place = {}) => page.goto(`${host.address}&${new URLSearchParams(place)}`);
    try {
      await run({ page, open, ...host });
    } finally {
      await page.close();
      await host.stop();
    }
    assert.deepEqual(faults, []);
  });
}

/** Waits until what the locator finds has this text in it. */
export function shows(locator, text) {
  return locator.filter({ hasText: text }).first().waitFor();
}

/** Waits until `read` gives this. */
export async function becomes(read, wanted) {
  for (let tries = 300; ; tries--) {
    try {
      return assert.deepEqual(await read(), wanted);
    } catch (error) {
      if (!tries) throw error;
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
  }
}

export const link = (page, name) => page.getByRole("link", { name, exact: true }).first();
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

export async function enter(field, text) {
  await field.fill(text);
  await field.press("Enter");
}
