// The frame of the page: its bar, the chosen view, and the console.

import { actorsView } from "./actors.js";
import { at, go, hrefWith } from "./address.js";
import { consolePane } from "./console.js";
import { h, patch } from "./dom.js";
import { experiencesView } from "./experiences.js";
import { featuresView } from "./features.js";
import { connection, live, start, status } from "./host.js";
import { logView } from "./log.js";
import { actAt, button, count, counted, fault, outcome } from "./parts.js";
import { openSaves, savesDialog } from "./saves.js";
import { showChosen } from "./sight.js";
import { timeView } from "./time.js";

/** @import { Link, Status } from "./host.js" */

const views = [
  { name: "features", title: "Features", draw: featuresView },
  { name: "experiences", title: "Experiences", draw: experiencesView },
  { name: "actors", title: "Actors", draw: actorsView },
  { name: "time", title: "Time", draw: timeView },
  { name: "log", title: "Log", draw: logView },
];

/** @type {Partial<Record<Link, string>>} */
const troubles = {
  slow: "The host is busy, or stopped in a debugger. This page goes on when it answers.",
  gone: "The host has gone. This is what it showed last.",
  refused: "The host does not know this token. Open the address that it printed when it started.",
  "no world": "The host has no such world.",
};

/** How many warnings and errors there had been when the log was last in sight. */
let troubleSeen = 0;

function currentView() {
  return views.find(({ name }) => name === at("view")) ?? views[0];
}

/** @param {Status | undefined} now */
function tabs(now) {
  if (now && currentView().name === "log") troubleSeen = now.trouble;
  const unseen = (now?.trouble ?? 0) - troubleSeen;
  return h("nav", { "aria-label": "Views" }, views.map((view) =>
    h("a", { href: hrefWith({ view: view.name }), "aria-current": view === currentView() && "page" },
      view.title,
      view.name === "log" && unseen > 0
        && h("span.badge.failed", { title: "New warnings and errors" }, count(unseen)))));
}

/** @param {Status} now */
function standing(now) {
  const onchange = (/** @type {any} */ event) => go({ world: event.target.value, actor: "", page: "" });
  return h("div.standing", {},
    now.worlds.length > 1 && h("select", { "aria-label": "World", value: now.world, onchange },
      now.worlds.map(({ name, role }) => h("option", { value: name }, name === role ? name : `${name} (${role})`))),
    h("strong", {}, now.experience ?? "no experience"),
    h("span", {}, counted(now.actors, "actor")),
    h("span.frame", {}, `frame ${count(now.frame)}`));
}

function switchTheme() {
  const chosen = document.documentElement.dataset.theme;
  const isDark = chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.theme = document.documentElement.dataset.theme = isDark ? "light" : "dark";
}

/** @param {Status | undefined} now */
function controls(now) {
  const step = async () => {
    if (!now?.paused) await actAt("time", "pause");
    await actAt("time", "tick");
  };
  return h("div.controls", {},
    button(now?.paused ? "Resume" : "Pause", () => actAt("time", now?.paused ? "resume" : "pause"),
      { key: "pause", id: "pause", class: now?.paused && "primary" }),
    button("Step", step, { title: "Pause, and run one frame" }),
    button("Saves", openSaves),
    button("◐", switchTheme, { "aria-label": "Light or dark", title: "Light or dark" }));
}

function describe() {
  const now = status();
  const trouble = troubles[connection.link];
  const view = currentView();
  return [
    h("header.top", {},
      h("h1", {}, h("img", { src: "icon.svg", alt: "", width: 22, height: 22 }), "davit"),
      tabs(now), now && standing(now), controls(now)),
    h("div.notices", {},
      trouble && h("p.trouble", { role: "alert" }, trouble, " ",
        connection.link === "no world" && h("a", { href: hrefWith({ world: "" }) }, "Go to its first.")),
      fault(now ? undefined : live(":status")?.error),
      outcome("time", false)),
    // What was typed for one world is not kept for another.
    h("main", { key: `${view.name} ${now?.world}`, "aria-label": view.title, class: trouble && "stale" },
      now && view.draw()),
    consolePane(),
    savesDialog(),
  ];
}

/** @param {KeyboardEvent} event */
function shortcut(event) {
  const isTyping = event.target instanceof Element && event.target.matches("input, textarea, select");
  const selector = { "/": "main input[type=search]", "`": "#console" }[event.key];
  if (isTyping || !selector || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  /** @type {HTMLElement | null} */ (document.querySelector(selector))?.focus();
}

if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;
addEventListener("keydown", shortcut);

start(describe, (shapes) => {
  document.title = `${currentView().title} · davit`;
  patch(/** @type {Element} */ (document.getElementById("app")), shapes);
  showChosen();
});
