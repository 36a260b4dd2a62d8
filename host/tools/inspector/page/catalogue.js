// The features, from what is installed and what is running.

import { lasting, live } from "./host.js";

/**
 * @typedef {{ name: string, version?: string, optional?: boolean, reason?: string }} Mention
 * @typedef {object} Installed The record that reflection gives.
 * @property {string} name
 * @property {string} state
 * @property {string} [version]
 * @property {string} [description]
 * @property {string} [error]
 * @property {string} [folder]
 * @property {string[]} [authors]
 * @property {Mention[]} [requires]
 * @property {Mention[]} [uses]
 * @property {Mention[]} [conflicts]
 * @property {Mention[]} [provides]
 *
 * @typedef {{ name: string, ledger: number, tick_us: number, holders: string[], error?: string }} Running
 * @typedef {{ name: string, cause: string, error?: string }} Sidelined
 *
 * @typedef {object} Feature
 * @property {string} name
 * @property {"active" | "inactive" | "disabled" | "failed"} state
 * @property {Installed} installed
 * @property {Running} [running]
 * @property {Sidelined} [sidelined]
 * @property {(name: string) => Feature | undefined} meaning The feature that it means by a name.
 * @property {string[]} requires These four have the names of features that are installed.
 * @property {string[]} uses
 * @property {string[]} conflicts
 * @property {string[]} dependants
 */

const collator = new Intl.Collator("en", { numeric: true });

/**
 * Names are the same in any ASCII case.
 * @param {string} name
 */
export function fold(name) {
  return name.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
}

/**
 * @template {{ name: string }} T
 * @param {T[] | undefined} items
 */
function byName(items) {
  return new Map(items?.map((item) => [fold(item.name), item]));
}

/**
 * @param {Installed} installed
 * @param {Running | undefined} running
 * @param {Sidelined | undefined} sidelined
 * @returns {Feature["state"]}
 */
function stateOf(installed, running, sidelined) {
  if (running) return "active";
  if (installed.state === "failed") return "failed";
  return sidelined ? "disabled" : "inactive";
}

/**
 * Which of those that have or provide a name is meant by it: the one that is held for it, or else the
 * likeliest. A provider never means itself.
 * @param {Feature} asker
 * @param {Feature[]} bearers The one that has the name comes first.
 */
function choose(asker, bearers) {
  const others = bearers.filter((bearer) => bearer !== asker);
  if (others.length < 2) return others[0];
  return [...others].reverse().find(({ running }) => running?.holders.includes(asker.name))
    ?? others.find(({ running, sidelined }) => running ?? sidelined)
    ?? others[0];
}

/** @returns {Feature[]} By name. */
export function catalogue() {
  const reply = live("features");
  const running = byName(/** @type {Running[] | undefined} */ (reply?.features));
  const sidelined = byName(/** @type {Sidelined[] | undefined} */ (reply?.quarantined));
  const features = /** @type {Installed[]} */ (lasting(":installed")?.features ?? []).map((installed) => {
    const key = fold(installed.name);
    const state = stateOf(installed, running.get(key), sidelined.get(key));
    /** @type {Feature} */
    const feature = {
      name: installed.name, state, installed, running: running.get(key), sidelined: sidelined.get(key),
      meaning: (name) => choose(feature, bearers.get(fold(name)) ?? []),
      requires: [], uses: [], conflicts: [], dependants: [],
    };
    return feature;
  });

  /** @type {Map<string, Feature[]>} */
  const bearers = new Map(features.map((feature) => [fold(feature.name), [feature]]));
  for (const feature of features) {
    for (const { name } of feature.installed.provides ?? [])
      bearers.set(fold(name), [...(bearers.get(fold(name)) ?? []), feature]);
  }
  for (const feature of features) {
    const meant = (/** @type {Mention[] | undefined} */ mentions) =>
      new Set(mentions?.flatMap(({ name }) => feature.meaning(name) ?? []));
    for (const other of meant(feature.installed.requires)) {
      feature.requires.push(other.name);
      other.dependants.push(feature.name);
    }
    for (const other of meant(feature.installed.uses)) feature.uses.push(other.name);
    for (const other of meant(feature.installed.conflicts)) {
      if (feature.conflicts.includes(other.name)) continue;
      feature.conflicts.push(other.name);
      other.conflicts.push(feature.name);
    }
  }
  return features.sort((a, b) => collator.compare(a.name, b.name));
}
