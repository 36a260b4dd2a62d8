// The view of the log and of recent events, the newest first.

import { at } from "./address.js";
import { fold } from "./catalogue.js";
import { h } from "./dom.js";
import { recent } from "./host.js";
import { actorLink, brief, chooser, count, quiet, searchBox } from "./parts.js";

/**
 * @typedef {{ id: number, ms: number, level: string, feature: string, text: string }} Message
 * @typedef {{
 *   id: number, ms: number, name: string, actor?: string | null, payload: Record<string, unknown>,
 *   has_more?: true, consumed?: true, unlisted?: number
 * }} HostEvent
 */

/** @param {number} ms Since the inspector started. */
function clock(ms) {
  const seconds = (Math.floor((ms % 60000) / 10) / 100).toFixed(2).padStart(5, "0");
  return h("span.when", {}, `${Math.floor(ms / 60000)}:${seconds}`);
}

function messages() {
  const levels = ["info", "warning", "error"];
  const shown = /** @type {Message[]} */ (recent("log", 500)).filter(({ level, feature, text }) =>
    levels.indexOf(level) >= levels.indexOf(at("level")) && fold(`${feature} ${text}`).includes(fold(at("said"))));
  return h("section.pane", { key: "log", "aria-label": "Log" },
    h("div.bar", {},
      h("h2", {}, "Log"),
      chooser("level", "Least level", "All levels", levels.slice(1)),
      searchBox("said", "Filter the log")),
    shown.length
      ? h("ol.lines", { tabindex: 0 }, shown.reverse().map(({ id, ms, level, feature, text }) =>
        h(`li.${level}`, { key: id }, clock(ms),
          h("span.text", {}, level !== "info" && h("strong", {}, `${level}: `),
            feature && !text.includes(`'${feature}'`) && h("span.kind", {}, `${feature}: `), text))))
      : quiet("Nothing to show."));
}

/** @param {HostEvent} event */
function eventLine({ id, ms, name, actor, payload, has_more: hasMore, consumed, unlisted }) {
  const values = Object.entries(payload).map(([key, value]) => ` ${key}=${brief(value)}`);
  return h("li", { key: id }, clock(ms),
    h("span.text", {},
      h("strong", {}, name),
      actor !== undefined && [" to ", actor ? actorLink(actor) : "an actor that has ended"],
      h("span.quiet", {}, values, hasMore && " …", consumed && " (stopped by a filter)",
        unlisted ? ` (then ${count(unlisted)} more of these)` : null)));
}

function events() {
  const shown = /** @type {HostEvent[]} */ (recent("events", 2000))
    .filter(({ name, actor }) => fold(`${name} ${actor ?? ""}`).includes(fold(at("event"))));
  return h("section.pane", { key: "events", "aria-label": "Events" },
    h("div.bar", {}, h("h2", {}, "Events"), searchBox("event", "Filter events")),
    shown.length
      ? h("ol.lines", { tabindex: 0 }, shown.slice(-300).reverse().map(eventLine))
      : quiet("Nothing to show. Events are noted while this page is open."));
}

export function logView() {
  return h("div.log", {}, messages(), events());
}
