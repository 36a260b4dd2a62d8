// The console line under every view, with the replies to all that the page has done.

import { go } from "./address.js";
import { h } from "./dom.js";
import { act, draw, look, quote, transcript } from "./host.js";
import { button } from "./parts.js";

const MOST_SUGGESTIONS = 40;

/** @type {string[]} */
const typed = [];
let recalled = 0;
let isOpen = false;
/** @type {string[]} */
let suggestions = [];

/** @param {HTMLInputElement} input */
async function run(input) {
  const line = input.value.trim();
  if (!line) return;
  if (line !== typed.at(-1)) typed.push(line);
  [recalled, input.value, suggestions, isOpen] = [typed.length, "", [], true];
  const reply = await act(line);
  if (/^world\s/i.test(line) && "world" in reply) go({ world: String(reply.world), actor: "" });
  document.querySelector(".transcript")?.scrollTo(0, 0);
}

/** @param {HTMLInputElement} input */
async function complete(input) {
  const line = input.value;
  const reply = await look(`:complete ${quote(line)}`);
  /** @type {string[]} */
  const words = reply?.words ?? [];
  if (!words.length || input.value !== line) return;
  let shared = words[0];
  while (!words.every((word) => word.startsWith(shared))) shared = shared.slice(0, -1);
  const ending = words.length === 1 && !/[=/]$/.test(shared) ? " " : "";
  if (words.length === 1 || shared.length >= reply.replaces.length)
    input.value = line.slice(0, line.length - reply.replaces.length) + shared + ending;
  suggestions = words.length > 1 ? words.slice(0, MOST_SUGGESTIONS) : [];
  draw();
}

/**
 * On an empty line Tab moves on as ever, so that the keyboard is never caught here.
 * @param {KeyboardEvent & { target: HTMLInputElement }} event
 */
function onkeydown(event) {
  const input = event.target;
  if (event.isComposing) return;
  if (event.key === "Enter") {
    void run(input);
  } else if (event.key === "Tab" && !event.shiftKey && input.value) {
    void complete(input);
  } else if (event.key === "ArrowUp" || event.key === "ArrowDown") {
    recalled = Math.min(Math.max(recalled + (event.key === "ArrowUp" ? -1 : 1), 0), typed.length);
    input.value = typed[recalled] ?? "";
  } else if (event.key === "Escape") {
    [suggestions, isOpen] = [[], false];
    draw();
  } else {
    return;
  }
  event.preventDefault();
}

export function consolePane() {
  const toggle = () => {
    isOpen = !isOpen;
    draw();
  };
  // The transcript is laid out from the bottom up, which keeps its newest line in sight.
  return h("footer.console", {},
    isOpen && h("div.transcript", { role: "log", "aria-label": "Replies", tabindex: 0 },
      h("div", {}, transcript.map(({ line, reply }) => [
        h("pre.typed", {}, line),
        h("pre", { class: !reply.ok && "error" }, reply.ok ? reply.text : `error: ${reply.error}`),
      ]))),
    suggestions.length > 0 && h("p.suggestions", { role: "status" }, suggestions.join("  ")),
    h("div.prompt", {},
      h("input", {
        id: "console",
        "aria-label": "Console",
        placeholder: "A console line, such as help. Tab completes.",
        autocomplete: "off",
        autocapitalize: "off",
        spellcheck: "false",
        onkeydown,
      }),
      button("Replies", toggle, { "aria-expanded": String(isOpen) })));
}
