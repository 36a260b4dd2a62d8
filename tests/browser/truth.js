// The page stays true while others change the world, and where names are alike or awkward.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { becomes, enter, link, pageTest, press, shows } from "./rig.js";

function write(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify(content));
}

/** A `prepare` that writes these manifests and experiences, and runs the first of the latter. */
function project(features, experiences) {
  return (folder) => {
    for (const [name, rest] of Object.entries(features))
      write(`${folder}/plugins/${name}/feature.json`, { name, ...rest });
    for (const [name, content] of Object.entries(experiences)) write(`${folder}/experiences/${name}.json`, content);
    return Object.keys(experiences)[0];
  };
}

const row = (page, term) => page.locator(`dt:text-is("${term}") + dd li`).allTextContents();
const fate = (page, name) => page.getByRole("region", { name }).getByRole("link").allTextContents();

pageTest("a feature reached from an actor is live, and a preview keeps it off", {}, async ({ page, open, say }) => {
  await say("spawn Truck name=truck");
  await open({ view: "actors", actor: "truck" });
  await link(page, "armour").click();
  await shows(page.locator("article .badge"), /^active/);
  await say("disable armour");
  await shows(page.locator("article .badge"), "disabled");
  assert.deepEqual(await row(page, "Held by"), ["the experience day", "turbo"]);

  await say("activate signs");
  await open({ view: "experiences", experience: "night" });
  await becomes(() => fate(page, "Stays off"), ["armour"]);
  assert.deepEqual(await fate(page, "Adds"), (await say("switch night")).activate);
});

const twin = { components: { Fuel: { litres: { type: "i32" } } }, classes: { "Old #1 car": {} } };
const twins = {
  prepare: project({ twin }, { yard: { features: ["armour"] } }),
  options: ["--world", "left:standalone", "--world", "right:standalone"],
};
pageTest("a field is live until it has a draft, which stays in its world", twins, async ({ page, open, say }) => {
  await say("spawn Truck name=truck", "world right", "spawn Truck name=truck");
  await open({ view: "actors", actor: "truck" });
  const litres = page.getByLabel("Fuel.litres");
  await litres.selectText();
  await say("world left", "set truck Fuel.litres 5", "world right");
  await becomes(() => litres.inputValue(), "5");
  await page.keyboard.type("7");

  await say("world left", "activate twin", "world right");
  await page.getByLabel("yard:Fuel.litres").waitFor();
  await page.keyboard.press("Enter");
  assert.equal((await say("get truck Fuel.litres")).value, 80);
  await becomes(async () => (await say("world left", "get truck yard:Fuel.litres")).value, 7);

  const line = page.getByLabel("Console", { exact: true });
  await line.fill("spawn Ol");
  await line.press("Tab");
  await becomes(() => line.inputValue(), 'spawn "Old #1 car" ');
});

pageTest("the tree opens to an actor and finds owned ones, and pages shrink", {}, async ({ page, open, say }) => {
  await say("spawn Crate count=30", "spawn Cart name=boss", "spawn Post count=90 name=post owner=boss");
  await open({ view: "actors", tree: 1, actor: "post60" });
  await shows(page.locator(".tree .tree [aria-current]"), "post60");
  await page.getByLabel("Class").selectOption("Post");
  await shows(page.locator(".tree"), "Post, owned by boss");
  await enter(page.getByLabel("Page"), "4");
  await shows(page.locator(".pager"), "76–90 of 90");

  await say("destroy boss", "spawn Post count=26");
  await shows(page.locator(".pager"), "26–26 of 26");
});

const namesakes = project(
  {
    farm: { requires: ["climate"] }, climate: {}, weather: { provides: ["climate"] }, hay: {},
    summer: { requires: ["hay"] },
  },
  {
    first: { name: "summer", features: ["summer", "hay", "weather", "farm"] },
    summer: { features: ["hay"] },
    none: { features: ["climate"] },
  },
);
pageTest("those of one name are told apart", { prepare: namesakes }, async ({ page, open, say }) => {
  await open({ feature: "farm" });
  await becomes(() => row(page, "Requires"), ["climate, provided by weather"]);
  await open({ feature: "hay" });
  await becomes(() => row(page, "Held by"), ["the experience summer", "summer"]);
  assert.deepEqual((await say("features")).features.find(({ name }) => name === "hay").holders, ["summer"]);

  await open({ view: "experiences" });
  await shows(page.locator("article header"), /first.*calls itself summer.*running/);
  await link(page, "none.json").click();
  await becomes(() => fate(page, "Adds"), ["climate"]);
  await link(page, "summer").click();
  await press(page, "Switch to summer");
  await shows(page.locator("article .badge"), "running");
  assert.deepEqual((await say("census")).features, ["hay"]);
});

let mods;
function writeHub(folder) {
  const spokes = Object.fromEntries(Array.from({ length: 60 }, (_, i) => [`spoke${i}`, { requires: ["hub"] }]));
  mods = `${folder}/plugins`;
  return project({ hub: {}, ...spokes }, { wheel: { features: Object.keys(spokes) } })(folder);
}

const low = { prepare: writeHub, viewport: { width: 1400, height: 500 } };
pageTest("the chosen feature is in sight, and its old failure goes", low, async ({ page, open, say }) => {
  await open({ feature: "hub" });
  const [node, canvas] = [await page.locator(".chosen").boundingBox(), await page.locator(".canvas").boundingBox()];
  assert.ok(node.y >= canvas.y && node.y + node.height <= canvas.y + canvas.height);

  write(`${mods}/hub/feature.json`, { name: "hub", requires: ["nobody"] });
  await press(page, "Reload");
  await shows(page.getByRole("alert"), "nobody");
  write(`${mods}/hub/feature.json`, { name: "hub" });
  await say("reload hub");
  await page.getByRole("alert").waitFor({ state: "detached" });
});
