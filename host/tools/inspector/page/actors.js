// The view of actors: a page of them as a table, or the tree of who owns whom.

import { actorDetail, types } from "./actor.js";
import { amend, at, go, hrefWith } from "./address.js";
import { h, keepDraft, revert } from "./dom.js";
import { draw, lasting, live, look, quote } from "./host.js";
import {
  actorLink, asChoice, brief, button, chooser, count, counted, fault, moveAmongLinks, quiet, searchBox,
} from "./parts.js";

/** @import { Shape } from "./dom.js" */
/**
 * @typedef {{
 *   name: string, class: string, owner: string, owns: number, types: string[], tags?: string[],
 *   fields?: Record<string, unknown>
 * }} Row
 * @typedef {{ ok: boolean, error?: string, count: number, rows: Row[] }} Rows
 */

const PAGE_ROWS = 25;
const MOST_PAGES = 1e9;
/** The actors that are unfolded in the tree, each with its page. @type {Map<string, number>} */
const unfolded = new Map();
/** The actor that the tree was last opened to. */
let revealed = "";

/** @param {number} place From 0, as is the page. */
function pageOf(place) {
  return Math.max(0, Math.floor(place / PAGE_ROWS));
}

/**
 * @param {string} among An owner, "world", or "none" for all.
 * @param {number} page From 0.
 * @param {string[]} conditions
 * @returns {Rows | undefined}
 */
function rowsOf(among, page, conditions = []) {
  return live([":rows", quote(among), page * PAGE_ROWS, ...conditions, `limit=${PAGE_ROWS}`].join(" "));
}

/**
 * @param {number} total
 * @param {number} page
 * @param {(page: number) => void} turn
 */
function pager(total, page, turn) {
  const last = pageOf(total - 1);
  const first = page * PAGE_ROWS;
  const to = (/** @type {number} */ wanted) => turn(Math.min(Math.max(Math.floor(wanted) || 0, 0), last));
  const span = first < total ? `${count(first + 1)}–${count(Math.min(total, first + PAGE_ROWS))}` : "None";
  return h("div.pager", {},
    h("span.quiet", {}, `${span} of ${counted(total, "actor")}`),
    last > 0 && [
      button("Previous", () => to(page - 1), { "aria-disabled": String(page === 0) }),
      h("input", {
        type: "number", min: 1, max: last + 1, "aria-label": "Page", value: page + 1,
        oninput: keepDraft,
        onblur: (event) => revert(event.target),
        onchange: (event) => {
          to(event.target.value - 1);
          revert(event.target);
        },
      }),
      button("Next", () => to(page + 1), { "aria-disabled": String(page >= last) }),
    ]);
}

/**
 * @param {Row} row
 * @param {boolean} isFirst
 */
function nameLink({ name }, isFirst) {
  const isChosen = name === at("actor");
  const onclick = () => (revealed = at("tree") && name);
  return h("a.name", { href: hrefWith({ actor: name }), onclick, ...asChoice(isChosen, isChosen || isFirst) }, name);
}

/** @param {Row[]} rows */
function table(rows) {
  const fields = types().find(({ name }) => name === at("with"))?.fields.map(({ name }) => name);
  const titles = ["Name", "Class", ...(fields ?? ["Components"]), "Tags"];
  return h("table", {},
    h("thead", {}, h("tr", {}, titles.map((title) => h("th", { scope: "col" }, title)))),
    h("tbody", { onkeydown: moveAmongLinks }, rows.map((row, i) =>
      h("tr", { key: row.name, onclick: () => go({ actor: row.name }) },
        h("td", {}, nameLink(row, i === 0)),
        h("td", {}, row.class),
        fields?.map((field) => h("td.figure", {}, brief(row.fields?.[field] ?? null)))
          ?? h("td.wide.quiet", {}, row.types.join(", ")),
        h("td.quiet", {}, row.tags?.join(", "))))));
}

/**
 * @param {Row[]} rows
 * @param {boolean} [isTop] With a filter, those at the top may have owners.
 * @returns {Shape}
 */
function tree(rows, isTop = false) {
  return h("ul.tree", {}, rows.map((row) => {
    const isOpen = row.owns > 0 && unfolded.has(row.name);
    const page = Math.min(unfolded.get(row.name) ?? 0, pageOf(row.owns - 1));
    const turn = (/** @type {number | undefined} */ wanted) => {
      if (wanted === undefined) unfolded.delete(row.name);
      else unfolded.set(row.name, wanted);
      draw();
    };
    return h("li", { key: row.name },
      h("div.entry", {},
        button("", () => turn(isOpen ? undefined : 0), {
          class: "fold", disabled: !row.owns, "aria-expanded": String(isOpen), "aria-label": `What ${row.name} owns`,
        }),
        nameLink(row, true),
        h("span.quiet", {}, row.class, isTop && row.owner !== "world" && [", owned by ", actorLink(row.owner)]),
        row.owns > 0 && h("span.figure", {}, `owns ${count(row.owns)}`)),
      isOpen && tree(rowsOf(row.name, page)?.rows ?? []),
      isOpen && row.owns > PAGE_ROWS && pager(row.owns, page, turn));
  }));
}

/** @param {number} page */
function onPage(page) {
  return { page: page && page + 1 };
}

/**
 * Unfolds the owners of an actor, and turns to the pages that have them. That is too costly to poll.
 * @param {string} actor
 * @param {string} among
 * @param {string[]} conditions
 */
async function reveal(actor, among, conditions) {
  const address = location.hash;
  /** @type {{ name: string, place: number }[] | undefined} */
  const lineage = (await look([":lineage", quote(actor), among, ...conditions].join(" ")))?.lineage;
  if (!lineage || location.hash !== address) return;
  lineage.forEach(({ place }, i) => {
    if (i + 1 < lineage.length) unfolded.set(lineage[i + 1].name, pageOf(place));
    else amend(onPage(pageOf(place)));
  });
  draw();
}

/**
 * The page that the address has or, if the actors no longer reach so far, their last.
 * @param {string} among
 * @param {string[]} conditions
 */
function currentPage(among, conditions) {
  const wanted = Math.min(Math.max(0, Math.floor(Number(at("page"))) - 1) || 0, MOST_PAGES);
  const reply = rowsOf(among, wanted, conditions);
  const page = reply?.ok ? Math.min(wanted, pageOf(reply.count - 1)) : wanted;
  if (page !== wanted) amend(onPage(page));
  return page;
}

export function actorsView() {
  const isTree = Boolean(at("tree"));
  const conditions = [
    at("class") && quote(at("class")),
    at("with") && `with=${quote(at("with"))}`,
    at("tag").trim() && `tag=${quote(at("tag").trim())}`,
  ].filter(Boolean);
  const among = isTree && !conditions.length ? "world" : "none";
  const page = currentPage(among, conditions);
  const reply = rowsOf(among, page, conditions);
  const sought = isTree ? at("actor") : "";
  if (sought && sought !== revealed) void reveal(sought, among, conditions);
  revealed = sought;
  const show = (/** @type {Row[]} */ rows) => (isTree ? tree(rows, true) : table(rows));
  const mode = (/** @type {string} */ label, /** @type {boolean} */ wanted) =>
    button(label, () => go({ tree: wanted ? 1 : "", page: "" }), { "aria-pressed": String(isTree === wanted) });
  return h("div.actors", {},
    h("div.middle", {},
      h("div.bar", {},
        h("div.modes", { role: "group", "aria-label": "Show as" }, mode("Table", false), mode("Owners", true)),
        chooser("class", "Class", "Any class", lasting(":classes")?.classes ?? []),
        chooser("with", "Component", "Any component", types().map(({ name }) => name)),
        searchBox("tag", "Tag"),
        h("input", {
          key: "name", placeholder: "Go to a name", "aria-label": "Go to a name", spellcheck: "false",
          onchange: (event) => go({ actor: event.target.value.trim() }),
        })),
      reply?.ok
        ? [
          h("div.rows", {}, reply.rows.length ? show(reply.rows) : quiet("No actor matches.")),
          pager(reply.count, page, (wanted) => go(onPage(wanted))),
        ]
        : fault(reply?.error)),
    at("actor")
      ? actorDetail(at("actor"))
      : h("div.detail.empty", {}, quiet("Choose an actor to edit its fields, and to see who gave each its value.")));
}
