// The view of experiences: what a switch would do, and doing it.

import { at, go, hrefWith } from "./address.js";
import { h } from "./dom.js";
import { lasting, quote, status } from "./host.js";
import {
  actAt, asChoice, button, chips, count, expireOutcome, fault, featureLink, moveAmongLinks, outcome, quiet,
} from "./parts.js";

/**
 * @typedef {{
 *   name?: string, path?: string, description?: string, faults: string[], keep: string[], activate: string[],
 *   deactivate: string[], out: string[]
 * }} Preview
 */

/**
 * @param {string} title
 * @param {string[]} names
 */
function column(title, names) {
  return h(`section.fate.${title.toLowerCase().replace(" ", "-")}`, { "aria-label": title },
    h("h3", {}, title, h("span.figure", {}, count(names.length))),
    names.length ? chips(names.map(featureLink)) : quiet("Nothing"));
}

/** @param {string} name */
function previewOf(name) {
  return lasting(`:preview ${quote(name)}`);
}

/**
 * The word with which `switch` means the file of this name.
 * @param {string} stem
 */
function wordFor(stem) {
  return /^none$|\.json$/i.test(stem) ? `${stem}.json` : stem;
}

/**
 * Experiences go by their files, since two may call themselves the same. One that is not listed goes by its path.
 * @param {string[]} listed
 */
function runningAmong(listed) {
  const path = status()?.path;
  if (!path) return "none";
  const word = wordFor(path.replace(/^.*\/|\.json$/g, ""));
  return listed.includes(word) && (previewOf(word)?.path ?? path) === path ? word : path;
}

/** Says so if the world is a client, which is led by its server. */
function clientNote() {
  const { world, worlds = [] } = status() ?? {};
  if (!worlds.some(({ name, role }) => name === world && role === "client")) return null;
  const server = worlds.find(({ role }) => role === "server");
  return h("p.trouble", { role: "note" },
    "This world is a client. While it is connected it follows its server's experience, which undoes a switch here. ",
    server && h("a", { href: hrefWith({ world: server.name, actor: "" }) }, `Go to ${server.name}.`));
}

/**
 * @param {string} name
 * @param {string} running
 */
function detail(name, running) {
  const reply = previewOf(name);
  /** @type {Preview | undefined} */
  const preview = reply?.ok ? reply : undefined;
  const path = status()?.path;
  const isRunning = name === running || (path !== undefined && preview?.path === path);
  const line = isRunning && path ? "reload" : `switch ${quote(name)}`;
  expireOutcome("experience", path ?? "");
  const result = outcome("experience", isRunning);
  return h("article.detail", { key: name, "aria-label": name },
    h("header", {},
      h("h2", {}, name),
      preview?.name && preview.name !== name && h("span.quiet", {}, `calls itself ${preview.name}`),
      isRunning && h("span.badge.active", {}, "running")),
    preview?.description && h("p.description", {}, preview.description),
    clientNote(),
    h("div.controls", {},
      button(line === "reload" ? "Reload" : `Switch to ${name}`, () => actAt("experience", line), { class: "primary" }),
      h("span.quiet", {}, "If it fails, what is running goes on untouched.")),
    result ?? (isRunning && fault(status()?.error && `The latest switch failed: ${status()?.error}`)),
    !result && [fault(reply?.error), ...(preview?.faults.map(fault) ?? [])],
    preview && !preview.faults.length && h("div.fates", {},
      column("Keeps", preview.keep), column("Adds", preview.activate), column("Removes", preview.deactivate),
      preview.out.length > 0 && column("Stays off", preview.out)));
}

export function experiencesView() {
  /** @type {string[]} */
  const listed = (lasting(":experiences")?.experiences ?? []).map(wordFor);
  const running = runningAmong(listed);
  const chosen = at("experience") || running;
  const names = [...new Set([...listed, running, chosen, "none"])];
  const item = (/** @type {string} */ name) =>
    h("li", { key: name },
      h("a", { href: hrefWith({ experience: name }), ...asChoice(name === chosen) },
        name === running ? h("span.dot.active", { role: "img", "aria-label": "running" }) : h("span.dot.inactive"),
        h("span.name", {}, name)));
  return h("div.experiences", {},
    h("div.side", {},
      h("input", {
        placeholder: "Name or path",
        "aria-label": "Name or path of an experience",
        onchange: (event) => go({ experience: event.target.value.trim() }),
      }),
      h("ul.list", { "aria-label": "Experiences", onkeydown: moveAmongLinks }, names.map(item))),
    detail(chosen, running));
}
