// The view of features: a list, their graph, and all about one.

import { at, go, hrefWith } from "./address.js";
import { catalogue, fold } from "./catalogue.js";
import { h } from "./dom.js";
import { graph } from "./graph.js";
import { draw, lasting, live, quote, status } from "./host.js";
import { reach } from "./layout.js";
import {
  actAt, actorLink, asChoice, brief, button, chips, count, counted, duration, editor, expireOutcome, fault,
  featureLink, moveAmongLinks, outcome, quiet, searchBox, section,
} from "./parts.js";

/** @import { Feature, Mention } from "./catalogue.js" */
/** @import { Content, Shape } from "./dom.js" */
/**
 * @typedef {{ name: string, kind: "experience" | "feature" | "game" }} Holder
 * @typedef {{ depth: number, count: number, kind?: string, label?: string, actor?: string, more?: number }} Entry
 * @typedef {{
 *   name: string, feature: string, kind: string, value: unknown, base?: unknown, choices?: string[],
 *   description?: string
 * }} Setting
 */

/** Reading the ledger of a world that has more entries takes long enough to be felt. */
const LIVE_ENTRIES = 10000;
const MOST_LINKS = 24;
let ledgerReadings = 0;

/**
 * @param {Feature[]} features
 * @param {Feature | undefined} chosen
 */
function list(features, chosen) {
  const stop = chosen && features.includes(chosen) ? chosen : features[0];
  const item = (/** @type {Feature} */ feature) =>
    h("li", { key: feature.name },
      h("a", { href: hrefWith({ feature: feature.name }), ...asChoice(feature === chosen, feature === stop) },
        h(`span.dot.${feature.state}`, { role: "img", "aria-label": feature.state, title: feature.state }),
        h("span.name", {}, feature.name),
        h("span.figure", { title: "Entries in the ledger" }, feature.running && count(feature.running.ledger))));
  const isIdle = (/** @type {Feature} */ feature) => feature.state === "inactive";
  const ordered = [...features.filter((feature) => !isIdle(feature)), ...features.filter(isIdle)];
  return features.length
    ? h("ul.list", { "aria-label": "Features", onkeydown: moveAmongLinks }, ordered.map(item))
    : quiet("No feature matches.");
}

/**
 * @param {Feature} feature
 * @returns {Holder[]} Each once: the experience, then features, then the game.
 */
function holdersOf({ name, running, sidelined }) {
  /** @type {Holder[]} */
  const all = ((running ?? sidelined) && live(`:holders ${quote(name)}`)?.holders) ?? [];
  const distinct = new Map(all.map((holder) => [`${holder.kind} ${holder.name}`, holder]));
  return [...distinct].sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true })).map(([, holder]) => holder);
}

/** @param {Feature} feature */
function switchLine(feature) {
  const { name, running, sidelined } = feature;
  if (sidelined) return `reload ${quote(sidelined.cause)}`;
  if (!running) return `activate ${quote(name)}`;
  const isOurs = holdersOf(feature).every((holder) => holder.kind === "game" && holder.name === "console");
  return `${isOurs ? "deactivate" : "disable"} ${quote(name)}`;
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => Content} show
 */
function links(items, show) {
  const more = items.length - MOST_LINKS;
  return chips([...items.slice(0, MOST_LINKS).map(show), ...(more > 0 ? [`and ${count(more)} more`] : [])]);
}

/** @param {Holder} holder */
function holderLink({ name, kind }) {
  if (kind === "experience") return `the experience ${name}`;
  return kind === "feature" ? featureLink(name) : name;
}

/**
 * @param {Mention} mention
 * @param {Feature} [meant] It may be a provider of the name.
 */
function mentionLink({ name, version, optional }, meant) {
  const isNamesake = meant && fold(meant.name) === fold(name);
  return [
    isNamesake ? featureLink(meant.name) : name, version && ` ${version}`, optional && " (optional)",
    ...(meant && !isNamesake ? [", provided by ", featureLink(meant.name)] : []),
  ];
}

/**
 * @param {Feature} feature
 * @param {Feature[]} features
 */
function relations(feature, features) {
  const { installed, running } = feature;
  const holders = holdersOf(feature);
  const active = features.filter((other) => other.running);
  const users = new Map(active.map(({ name, dependants }) => [name, dependants]));
  const alsoOff = [...reach(users, feature.name)].filter((name) => users.has(name)).sort();
  const mentioned = (/** @type {"requires" | "uses" | "provides"} */ key) =>
    installed[key]?.length && chips(installed[key].map((mention) =>
      mentionLink(mention, key === "provides" ? undefined : feature.meaning(mention.name))));
  const reasons = installed.conflicts?.flatMap(({ name, reason }) => (reason ? quiet(`${name}: ${reason}`) : []));
  /** @type {[string, Content][]} */
  const rows = [
    ["Held by", holders.length && links(holders, holderLink)],
    ["Off with it", alsoOff.length && links(alsoOff, featureLink)],
    ["Requires", mentioned("requires")],
    ["Uses", mentioned("uses")],
    ["Provides", mentioned("provides")],
    ["Conflicts", feature.conflicts.length && [links(feature.conflicts, featureLink), ...(reasons ?? [])]],
    ["Frame time", running?.tick_us && duration(running.tick_us * 1e3)],
    ["Authors", installed.authors?.join(", ")],
    ["Folder", installed.folder && h("code", {}, installed.folder)],
  ];
  return h("dl", {}, rows.filter(([, value]) => value).map(([term, value]) =>
    [h("dt", { key: term }, term), h("dd", { key: term }, value)]));
}

/** @param {Feature} feature */
function settings(feature) {
  const all = /** @type {Setting[]} */ (live("settings")?.settings ?? []);
  const rows = all.filter((setting) => setting.feature === feature.name).map((setting) => {
    const command = `setting ${quote(setting.name)}`;
    return h("div.field", { key: setting.name },
      h("span.label", {}, setting.name),
      editor(command, setting.name, setting, setting.base ?? setting.value),
      "base" in setting && h("p.why", {}, `${brief(setting.value)} with its overrides`),
      setting.description && h("p.why", {}, setting.description),
      outcome(command, false));
  });
  return rows.length ? section("Settings", rows) : null;
}

/**
 * Takes from the start of `entries` those at this depth, with all below them.
 * @param {Entry[]} entries
 * @param {number} depth
 * @returns {Shape[]}
 */
function ledgerRows(entries, depth) {
  const rows = [];
  for (let entry; entries[0]?.depth >= depth && (entry = entries.shift());) {
    const line = [
      entry.more ? h("span.quiet", {}, `and ${count(entry.more)} more like that`) : h("span.kind", {}, entry.kind),
      entry.label && h("span.name", {}, entry.label),
      entry.actor && actorLink(entry.actor),
      entry.count > 1 && h("span.figure", {}, count(entry.count)),
    ];
    const below = ledgerRows(entries, entry.depth + 1);
    rows.push(below.length
      ? h("details", { key: `${entry.kind} ${entry.label}`, open: depth < 2 }, h("summary", {}, line), below)
      : h("div.entry", {}, line));
  }
  return rows;
}

/**
 * @param {Feature} feature
 * @param {number} total The entries of all features.
 */
function ledger({ name, running }, total) {
  if (!running) return section("Ledger", quiet("Empty: it holds nothing in this world."));
  const isLive = total <= LIVE_ENTRIES;
  const line = `ledger ${quote(name)}`;
  const reply = isLive ? live(line) : lasting(line, ledgerReadings);
  const readAgain = () => {
    ledgerReadings++;
    draw();
  };
  return section("Ledger",
    quiet(`${count(running.ledger)} ${running.ledger === 1 ? "entry" : "entries"}, undone when it is switched off. `,
      !isLive && button("Read again", readAgain)),
    h("div.ledger", {}, ledgerRows([...(reply?.entries ?? [])], 0)));
}

/**
 * @param {Feature} feature
 * @param {Feature[]} features
 */
function detail(feature, features) {
  const { name, installed, running, sidelined } = feature;
  const total = features.reduce((sum, other) => sum + (other.running?.ledger ?? 0), 0);
  const isLoaded = running || sidelined || ["registered", "loaded"].includes(installed.state);
  const line = switchLine(feature);
  const reachesOthers = line.startsWith("disable") && status()?.worlds.length !== 1;
  expireOutcome("feature", feature.running ? `on ${feature.running.error}` : "off");
  return h("article.detail", { key: name, "aria-label": name },
    h("header", {},
      h("h2", {}, name), h("span.quiet", {}, installed.version), h(`span.badge.${feature.state}`, {}, feature.state)),
    installed.description && h("p.description", {}, installed.description),
    h("div.controls", {},
      button(running ? "On" : "Off", () => actAt("feature", line),
        { class: "switch", role: "switch", "aria-checked": String(Boolean(running)), "aria-label": "Active" }),
      button("Reload", () => actAt("feature", `reload ${quote(name)}`), { disabled: !isLoaded })),
    reachesOthers && quiet("Switching it off takes it out of every world."),
    outcome("feature") ?? fault(running?.error ?? installed.error),
    sidelined && sidelined.cause !== name && quiet("It is out because it requires ", featureLink(sidelined.cause), "."),
    relations(feature, features),
    settings(feature),
    ledger(feature, total));
}

export function featuresView() {
  const features = catalogue();
  const chosen = features.find(({ name }) => name === at("feature"));
  const sought = fold(at("find").trim());
  const matches = features.filter(({ name, installed }) =>
    fold(`${name} ${installed.description ?? ""}`).includes(sought));
  const related = new Set(chosen && [chosen.name, ...chosen.requires, ...chosen.uses, ...chosen.conflicts]);
  const drawn = features.filter((feature) =>
    at("all") || feature.state !== "inactive" || related.has(feature.name) || (sought && matches.includes(feature)));
  /** @param {KeyboardEvent} event */
  const pickFirst = (event) => {
    const first = matches.find(({ name }) => fold(name) === sought) ?? matches[0];
    if (event.key === "Enter" && first) go({ feature: first.name });
  };
  const active = features.filter((feature) => feature.running).length;
  return h("div.features", {},
    h("div.side", {}, searchBox("find", "Search features", { onkeydown: pickFirst }), list(matches, chosen)),
    h("div.middle", {},
      h("div.bar", {},
        h("h2", {}, `${count(active)} of ${counted(features.length, "feature")} active`),
        h("label", {},
          h("input", { type: "checkbox", checked: !!at("all"), onchange: () => go({ all: at("all") ? "" : 1 }) }),
          "Draw inactive ones")),
      graph(drawn, chosen, sought ? matches : undefined)),
    chosen
      ? detail(chosen, features)
      : h("div.detail.empty", {}, quiet("Choose a feature to see what it holds, or to switch it off.")));
}
