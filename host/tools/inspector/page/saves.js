// The dialog that saves and loads the world.

import { h } from "./dom.js";
import { quote } from "./host.js";
import { actAt, button, outcome, quiet } from "./parts.js";

function dialog() {
  return /** @type {HTMLDialogElement} */ (document.getElementById("saves"));
}

export function openSaves() {
  dialog().showModal();
}

/** @param {"save" | "load"} verb */
function run(verb) {
  const file = /** @type {HTMLInputElement} */ (dialog().querySelector("input"));
  if (file.reportValidity()) void actAt("saves", `${verb} ${quote(file.value)}`);
}

/** @param {KeyboardEvent} event */
function onkeydown(event) {
  if (event.key === "Enter" && !event.isComposing) run("save");
}

export function savesDialog() {
  return h("dialog", { id: "saves", "aria-label": "Save or load" },
    h("h2", {}, "Save or load this world"),
    quiet("The file is on the host's side, from its working folder. Saving replaces it."),
    h("input", { "aria-label": "File", placeholder: "slot1.save", required: true, spellcheck: "false", onkeydown }),
    outcome("saves"),
    h("div.controls", {},
      button("Save", () => run("save"), { class: "primary" }),
      button("Load", () => run("load")),
      button("Close", () => dialog().close(), { class: "last" })));
}
