// The view of experiences: what a switch would do, and doing it.

import { at, go, hrefWith } from "./address.js";
import { h } from "./dom.js";
import { lasting, quote, status } from "./host.js";
import { actAt, asChoice, button, chips, count, fault, featureLink, moveAmongLinks, outcome, quiet } from "./parts.js";

/**
 * @typedef {{
 *   description?: string, faults: string[], keep: string[], activate: string[], deactivate: string[]
 * }} Preview
 */

/**
 * @param {string} title
 * @param {string[]} names
 */
function column(title, names) {
  return h(`section.fate.${title.toLowerCase()}`, { "aria-label": title },
    h("h3", {}, title, h("span.figure", {}, count(names.length))),
    names.length ? chips(names.map(featureLink)) : quiet("Nothing"));
}

/**
 * @param {string} name
 * @param {boolean} isRunning
 */
function detail(name, isRunning) {
  const reply = lasting(`:preview ${quote(name)}`);
  /** @type {Preview | undefined} */
  const preview = reply?.ok ? reply : undefined;
  const line = isRunning && name !== "none" ? "reload" : `switch ${quote(name)}`;
  const result = outcome("experience");
  return h("article.detail", { key: name, "aria-label": name },
    h("header", {}, h("h2", {}, name), isRunning && h("span.badge.active", {}, "running")),
    preview?.description && h("p.description", {}, preview.description),
    h("div.controls", {},
      button(line === "reload" ? "Reload" : `Switch to ${name}`, () => actAt("experience", line), { class: "primary" }),
      h("span.quiet", {}, "If it fails, what is running goes on untouched.")),
    result ?? (isRunning && fault(status()?.error && `The latest switch failed: ${status()?.error}`)),
    !result && [fault(reply?.error), ...(preview?.faults.map(fault) ?? [])],
    preview && !preview.faults.length && h("div.fates", {},
      column("Keeps", preview.keep), column("Adds", preview.activate), column("Removes", preview.deactivate)));
}

export function experiencesView() {
  const running = status()?.experience ?? "none";
  const chosen = at("experience") || running;
  /** @type {string[]} */
  const names = [...new Set([...(lasting(":experiences")?.experiences ?? []), running, chosen, "none"])];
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
    detail(chosen, chosen === running));
}
