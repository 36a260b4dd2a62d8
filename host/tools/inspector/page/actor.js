// All about one actor: its fields with where each value comes from, and what it waits for.

import { h } from "./dom.js";
import { lasting, live, quote } from "./host.js";
import { actorLink, brief, chips, editor, featureLink, outcome, quiet, section } from "./parts.js";

/**
 * @typedef {{ name: string, feature: string, fields: { name: string, kind: string }[] }} Type
 * @typedef {{ op: "set" | "add" | "multiply", value: unknown, feature: string }} Step
 * @typedef {{ ok: boolean, value: unknown, base: unknown, source?: string, steps: Step[] }} Why
 * @typedef {{ kind: string, name: string, holder: string, detail?: string, outranked?: true, lacks?: string[] }} Reason
 */

/** @returns {Type[]} */
export function types() {
  return lasting("types")?.types ?? [];
}

/** @param {string} holder A feature, or else the game, the console or an experience. */
function holderLink(holder) {
  return lasting("features")?.features?.some((/** @type {{ name: string }} */ { name }) => name === holder)
    ? featureLink(holder)
    : holder;
}

/** @param {Reason} reason */
function origin({ holder, detail, outranked }) {
  return h("span.quiet", {}, "from ", holderLink(holder), detail && `, ${detail}`, outranked && ", outranked");
}

/** @param {Why} why */
function sum(why) {
  if (!why.steps.length) return why.source ? ["from ", holderLink(why.source)] : ["from its spawn, a level or play"];
  const signs = { set: ", set to ", add: ", plus ", multiply: ", times " };
  return [
    h("strong", {}, brief(why.value)), ` = ${brief(why.base)}`,
    ...(why.source ? [" from ", holderLink(why.source)] : []),
    ...why.steps.flatMap((step) => [signs[step.op], brief(step.value), " from ", holderLink(step.feature)]),
  ];
}

/**
 * The editor has the base, since that is what `set` changes.
 * @param {string} actor
 * @param {Type} type
 * @param {Reason[]} has
 */
function component(actor, type, has) {
  const fields = type.fields.map((field) => {
    const path = `${type.name}.${field.name}`;
    const command = `set ${quote(actor)} ${quote(path)}`;
    /** @type {Why | undefined} */
    const why = live(`why ${quote(actor)} ${quote(path)}`);
    return why?.ok && h("div.field", { key: field.name, class: why.steps.length > 0 && "overridden" },
      h("span.label", { title: field.kind }, field.name),
      editor(command, path, field, why.base),
      h("p.why", {}, sum(why)),
      outcome(command, false));
  });
  const giver = has.find((reason) => reason.kind === "component" && reason.name === type.name && !reason.outranked);
  // Its name gains its feature's while another feature has a type of that name.
  return h("section.component", { key: `${type.feature}:${type.name.split(":").at(-1)}` },
    h("h3", {}, type.name, giver && origin(giver)),
    fields);
}

/** @param {Reason[]} reasons */
function reasonList(reasons) {
  return h("ul.reasons", {}, reasons.map((reason) =>
    h("li", {},
      h("span.kind", {}, reason.kind), h("span.name", {}, reason.name),
      origin(reason),
      reason.lacks && h("span.lacks", {}, `lacks ${reason.lacks.join(", ")}`))));
}

/** @param {string} name */
export function actorDetail(name) {
  const shown = live(`show ${quote(name)}`);
  const explained = live(`explain ${quote(name)}`);
  const title = h("header", {}, h("h2", {}, name), shown?.class && h("span.badge", {}, shown.class));
  if (!shown?.ok || !explained?.ok)
    return h("article.detail", { key: name, "aria-label": name }, title, quiet(shown?.error ?? explained?.error));

  /** @type {Reason[]} */
  const has = explained.has;
  const others = has.filter((reason) => reason.kind !== "component" || reason.outranked);
  const labels = (/** @type {string[]} */ words) => (words.length ? chips(words) : h("span.quiet", {}, "none"));
  const present = types().filter((type) => Object.hasOwn(shown.components, type.name));
  return h("article.detail", { key: name, "aria-label": name },
    title,
    h("dl", {},
      h("dt", {}, "Owner"), h("dd", {}, explained.owner === "world" ? "the world" : actorLink(explained.owner)),
      h("dt", {}, "Root"), h("dd", {}, explained.root === name ? "itself" : actorLink(explained.root)),
      h("dt", {}, "Facts"), h("dd", {}, labels(shown.facts)),
      h("dt", {}, "Tags"), h("dd", {}, labels(shown.tags))),
    explained.waiting.length > 0 && section("Waiting", reasonList(explained.waiting)),
    present.map((type) => component(name, type, has)),
    others.length > 0 && section("Also on it", reasonList(others)));
}
