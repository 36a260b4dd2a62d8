// Talking to the host. A view asks for the replies to console lines while it is drawn, and gets what
// is at hand. Whatever the latest drawing asked for is then fetched in one request, again and again.

import { at } from "./address.js";

/**
 * @typedef {{ ok: boolean, error?: string, text?: string }} Reply
 * @typedef {Reply & {
 *   revision: number, frame: number, actors: number, trouble: number, paused: boolean,
 *   experience?: string, path?: string, world: string, worlds: { name: string, role: string }[]
 * }} Status
 * @typedef {"connecting" | "live" | "slow" | "gone" | "refused" | "no world"} Link
 * @typedef {object} Query
 * @property {() => string} line
 * @property {(reply: any) => void} take
 * @property {string} [stamp] It is fetched only when this has changed; without one, each time.
 * @property {string} [fetchedAt] The stamp that it had then.
 * @property {any} value
 */

const MOST_LINES = 512;
const SLOW_MS = 2000;
const RETRY_MS = 1000;

/** @type {Map<string, Query>} */
let queries = new Map();
/** @type {Map<string, Query>} */
let asked = new Map();
let source = "";
let timer = 0;
let fetching = Promise.resolve();
let redraw = () => {};

/** @type {{ link: Link }} */
export const connection = { link: "connecting" };

/** The lines that changed something, oldest first. @type {{ line: string, reply: Reply }[]} */
export const transcript = [];

/**
 * One word of a console line. A backslash goes outside the quotes, where it escapes nothing.
 * @param {string} text
 */
export function quote(text) {
  if (/^[\w@:.,/+-]+$/.test(text)) return text;
  return `"${text.replaceAll("\\", "\0").replaceAll('"', '\\"').replaceAll("\0", '"\\"')}"`;
}

/**
 * @param {string} key
 * @param {() => Query} make
 */
function ask(key, make) {
  const query = asked.get(key) ?? queries.get(key) ?? make();
  asked.set(key, query);
  return query;
}

/**
 * @param {"live" | "lasting"} how One line may be asked in both ways, and each has its own query.
 * @param {string} line
 */
function askLine(how, line) {
  return ask(`${how} ${line}`, () => ({
    line: () => line,
    take(reply) {
      this.value = reply;
    },
    value: undefined,
  }));
}

/**
 * The latest reply to a line, which is asked again at each refresh.
 * @param {string} line
 */
export function live(line) {
  return askLine("live", line).value;
}

/** @returns {Status | undefined} */
export function status() {
  const reply = live(":status");
  return reply?.ok ? reply : undefined;
}

/**
 * The same for a costly line. It is asked again only after a change, or when `stamp` differs.
 * @param {string} line
 * @param {number} [stamp]
 */
export function lasting(line, stamp = 0) {
  const query = askLine("lasting", line);
  query.stamp = `${status()?.revision} ${stamp}`;
  return query.value;
}

/**
 * The latest items of one of the host's histories, oldest first.
 * @param {"log" | "events" | "frames"} history
 * @param {number} most
 * @returns {any[]}
 */
export function recent(history, most) {
  const make = () => {
    let next = 0;
    return /** @type {Query} */ ({
      line: () => `:history ${history} ${next}`,
      take(reply) {
        this.value = [...(this.value ?? []), ...(reply.items ?? [])].slice(-most);
        next = reply.next ?? next;
      },
    });
  };
  return ask(history, make).value ?? [];
}

/**
 * Gives nothing if the host did not answer, and then `connection` says why.
 * @param {string} path
 * @param {string} body
 */
async function post(path, body) {
  const slow = setTimeout(() => {
    if (connection.link !== "live") return;
    connection.link = "slow";
    redraw();
  }, SLOW_MS);
  try {
    const query = at("world") && `?${new URLSearchParams({ world: at("world") })}`;
    const headers = { Authorization: `Bearer ${encodeURIComponent(at("token"))}` };
    const response = await fetch(`/api/${path}${query}`, { method: "POST", headers, body });
    const reply = await response.json();
    if (response.status === 401 || response.status === 403) connection.link = "refused";
    else connection.link = response.status === 404 ? "no world" : "live";
    return connection.link === "live" ? reply : undefined;
  } catch {
    connection.link = "gone";
    return undefined;
  } finally {
    clearTimeout(slow);
  }
}

/** @param {Query} query */
function isMissing(query) {
  return query.value === undefined || query.stamp !== query.fetchedAt;
}

/**
 * Gives how long to wait before the next.
 * @param {boolean} all Those that are asked each time; or else those that are missing.
 */
async function fetchQueries(all) {
  const due = [...queries.values()].filter((query) => (all ? !query.stamp : isMissing(query)));
  let wait = 0;
  for (let first = 0; first < due.length; first += MOST_LINES) {
    const some = due.slice(first, first + MOST_LINES);
    const stamps = some.map((query) => query.stamp);
    const answer = await post("lines", JSON.stringify(some.map((query) => query.line())));
    if (!answer?.ok) return RETRY_MS;
    some.forEach((query, i) => {
      query.take(answer.replies[i]);
      query.fetchedAt = stamps[i];
    });
    wait += answer.wait_ms;
  }
  return wait;
}

/**
 * Fetches and draws, after any such that is under way.
 * @param {boolean} [all] False fetches only what is missing.
 */
export function refresh(all = true) {
  fetching = fetching.catch(reportError).then(async () => {
    const wait = await fetchQueries(all);
    if (all) {
      clearTimeout(timer);
      if (!document.hidden) timer = setTimeout(refresh, wait);
    }
    redraw();
  });
  return fetching;
}

/**
 * Runs a line that may change something, and then refreshes.
 * @param {string} line
 * @returns {Promise<Reply>}
 */
export async function act(line) {
  const reply = (await post("typed", line)) ?? { ok: false, error: "the host did not answer" };
  if (transcript.push({ line, reply }) > 100) transcript.shift();
  await refresh();
  return reply;
}

/**
 * Asks once.
 * @param {string} line
 */
export async function look(line) {
  return (await post("lines", JSON.stringify([line])))?.replies?.[0];
}

/** Draws again, after a change to what a view keeps for itself. */
export function draw() {
  redraw();
}

/**
 * Starts the page. A drawing that lacks a reply is not shown, so that nothing flickers.
 * @template T
 * @param {() => T} describe
 * @param {(drawing: T) => void} show
 */
export function start(describe, show) {
  redraw = () => {
    const now = JSON.stringify([at("token"), at("world")]);
    if (now !== source) [source, queries, connection.link] = [now, new Map(), "connecting"];
    asked = new Map();
    const drawing = describe();
    queries = asked;
    const isAnswering = connection.link === "live" || connection.link === "connecting";
    if (isAnswering && [...queries.values()].some(isMissing)) void refresh(false);
    else show(drawing);
  };
  addEventListener("hashchange", () => {
    redraw();
    void refresh();
  });
  addEventListener("resize", redraw);
  document.addEventListener("visibilitychange", () => refresh());
  redraw();
  void refresh();
}
