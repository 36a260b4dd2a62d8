// The small parts that views are made of.

import { amend, at, go, hrefWith } from "./address.js";
import { h, hasDraft, keepDraft, revert } from "./dom.js";
import { act, draw, quote, status } from "./host.js";

/** @import { Content, Field, Props } from "./dom.js" */
/** @import { Reply } from "./host.js" */

/** The latest reply to what was done at each place of the page. @type {Map<string, Reply & { since?: unknown }>} */
const outcomes = new Map();
addEventListener("hashchange", () => outcomes.clear());

/**
 * Runs a line, for outcome() to show.
 * @param {string} place
 * @param {string} line
 */
export async function actAt(place, line) {
  const reply = await act(line);
  outcomes.set(place, { ...reply });
  draw();
  return reply;
}

/**
 * @param {string} place
 * @param {boolean} [showsSuccess]
 */
export function outcome(place, showsSuccess = true) {
  const reply = outcomes.get(place);
  if (reply && !reply.ok) return fault(reply.error);
  return showsSuccess && reply?.text ? h("pre.done", { role: "status" }, reply.text) : null;
}

/**
 * Drops the outcome of a change once it is out of date: a failure at the next change, and a success
 * when the state that it brought about has gone.
 * @param {string} place
 * @param {unknown} state
 */
export function expireOutcome(place, state) {
  const reply = outcomes.get(place);
  if (!reply) return;
  const now = reply.ok ? state : status()?.revision;
  reply.since ??= now;
  if (reply.since !== now) outcomes.delete(place);
}

/** @param {string | undefined} text */
export function fault(text) {
  return text ? h("p.fault", { role: "alert" }, text) : null;
}

/** @param {Content[]} content */
export function quiet(...content) {
  return h("p.quiet", {}, ...content);
}

/**
 * @param {string} title
 * @param {Content[]} content
 */
export function section(title, ...content) {
  return h("section", { key: title }, h("h3", {}, title), ...content);
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Props} [props]
 */
export function button(label, onclick, props = {}) {
  return h("button", { type: "button", onclick, ...props }, label);
}

/** @param {Content[]} items */
export function chips(items) {
  return h("ul.chips", {}, items.map((item) => h("li", {}, item)));
}

/** @param {string} name */
export function featureLink(name) {
  return h("a", { href: hrefWith({ view: "features", feature: name }) }, name);
}

/** @param {string} name */
export function actorLink(name) {
  return h("a", { href: hrefWith({ view: "actors", actor: name }) }, name);
}

/**
 * A box whose text is in the address.
 * @param {string} key
 * @param {string} label
 * @param {Props} [props]
 */
export function searchBox(key, label, props = {}) {
  return h("input", {
    key,
    type: "search",
    placeholder: label,
    "aria-label": label,
    spellcheck: "false",
    value: at(key),
    oninput: (event) => amend({ [key]: event.target.value, page: "" }),
    ...props,
  });
}

/**
 * A choice that is in the address.
 * @param {string} key
 * @param {string} label
 * @param {string} none What it shows while nothing is chosen.
 * @param {string[]} choices
 */
export function chooser(key, label, none, choices) {
  const all = new Set(["", ...choices, at(key)]);
  const onchange = (/** @type {any} */ event) => go({ [key]: event.target.value, page: "" });
  return h(
    "select",
    { key, "aria-label": label, value: at(key), onchange },
    [...all].map((value) => h("option", { value }, value || none)),
  );
}

/**
 * For a list whose links are one stop for Tab: the arrow keys, Home and End move among them.
 * @param {KeyboardEvent & { currentTarget: Element }} event
 */
export function moveAmongLinks(event) {
  const links = [...event.currentTarget.querySelectorAll("a")];
  const place = links.findIndex((link) => link === event.target);
  const next = { ArrowDown: place + 1, ArrowUp: place - 1, Home: 0, End: links.length - 1 }[event.key];
  if (next === undefined) return;
  event.preventDefault();
  links[next]?.focus();
}

/**
 * The props of a link in such a list.
 * @param {boolean} isChosen
 * @param {boolean} isStop
 */
export function asChoice(isChosen, isStop = isChosen) {
  return { tabindex: isStop ? 0 : -1, "aria-current": isChosen && "true" };
}

/** @param {number} number */
export function count(number) {
  return number.toLocaleString("en");
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function counted(number, noun) {
  return `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {number} nanoseconds */
export function duration(nanoseconds) {
  const [size, unit] = nanoseconds < 1e6 ? [1e3, "µs"] : [1e6, "ms"];
  return `${Number((nanoseconds / size).toPrecision(3))} ${unit}`;
}

/**
 * As String(), but that -0 keeps its sign.
 * @param {unknown} value
 */
function exact(value) {
  return Object.is(value, -0) ? "-0" : String(value);
}

/**
 * As JSON.stringify(), likewise.
 * @param {unknown} value
 * @returns {string}
 */
function json(value) {
  if (typeof value === "string") return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(json)}]`;
  if (!(value instanceof Object)) return exact(value);
  return `{${Object.entries(value).map(([key, item]) => `${json(key)}:${json(item)}`)}}`;
}

/**
 * A value of a reply, in short.
 * @param {unknown} value
 * @returns {string}
 */
export function brief(value) {
  if (value === null) return "none";
  if (typeof value === "number") return exact(Number.isInteger(value) ? value : +value.toPrecision(5));
  if (Array.isArray(value)) return `[${value.map(brief).join(", ")}]`;
  return typeof value === "object" ? json(value) : String(value);
}

/**
 * A value as it is edited, and the console's word for what was typed.
 * @param {string} kind
 * @returns {{ show: (value: any) => string, word: (typed: string) => string }}
 */
function spelling(kind) {
  if (kind === "list") return { show: json, word: (typed) => typed.trim() || '""' };
  if (kind === "text") return { show: String, word: quote };
  if (kind.startsWith("vec")) {
    return {
      show: (value) => value.map(exact).join(", "),
      word: (typed) => quote(typed.replace(/\s*,\s*/g, ",").trim()),
    };
  }
  return { show: (value) => exact(value ?? "none"), word: (typed) => quote(typed.trim()) };
}

/**
 * Edits a field or a setting. Enter sends what was typed, and Escape drops it.
 * @param {string} command The line that sets it, without the value.
 * @param {string} label
 * @param {{ kind: string, choices?: string[] }} shape
 * @param {unknown} value
 */
export function editor(command, label, { kind, choices }, value) {
  const { show, word } = spelling(kind);
  const send = (/** @type {string} */ typed) => actAt(command, `${command} ${word(typed)}`);
  const props = { key: kind, "aria-label": label };
  if (kind === "bool") {
    const onchange = (/** @type {any} */ event) => send(String(event.target.checked));
    return h("input", { ...props, type: "checkbox", checked: value === true, onchange });
  }
  if (choices) {
    const options = choices.map((choice) => h("option", { value: choice }, choice));
    return h("select", { ...props, value: String(value), onchange: (event) => send(event.target.value) }, options);
  }
  /** @param {KeyboardEvent & { target: Field }} event */
  const onkeydown = async (event) => {
    const field = event.target;
    const typed = field.value;
    if (event.key === "Escape") {
      outcomes.delete(command);
      revert(field);
      draw();
    } else if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
      event.preventDefault();
      if (hasDraft(field) && (await send(typed)).ok && field.value === typed) revert(field);
    }
  };
  const isLong = kind === "text" || kind === "list";
  return h(isLong ? "textarea.value" : "input.value", {
    ...props,
    rows: isLong && 1,
    spellcheck: "false",
    value: show(value),
    oninput: keepDraft,
    onkeydown,
  });
}
