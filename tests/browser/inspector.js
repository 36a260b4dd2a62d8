// The inspector, as someone uses it.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { becomes, enter, link, pageTest, press, shows } from "./rig.js";

pageTest("a feature is switched off, and its ledger empties", {}, async ({ page, open, say }) => {
  const before = await say("spawn Truck name=truck", "census");
  await open();
  await page.locator(".node", { hasText: "armour" }).click();
  const armour = page.getByRole("article", { name: "armour" });
  await shows(armour.locator(".ledger"), "add_components");
  await shows(armour.locator("dl"), /Held by.*the experience day.*Off with it.*turbo/);

  await armour.getByRole("switch", { checked: true }).click();
  await shows(armour, "Empty: it holds nothing");
  assert.equal(await armour.locator(".ledger").count(), 0);
  assert.deepEqual(await page.locator(".node.disabled text").allTextContents(), ["armour", "turbo"]);
  assert.deepEqual((await say("show truck")).components, { Fuel: { litres: 80 } });

  await armour.getByRole("switch", { checked: false }).click();
  await shows(armour.locator(".ledger"), "add_components");
  assert.deepEqual(await say("census"), before);
});

pageTest("a feature is switched on and reloaded, and a conflict shows", {}, async ({ page, open, say }) => {
  await open({ feature: "lamps" });
  await page.getByRole("switch", { checked: false }).click();
  await shows(page.locator("dl"), /Held by.*console/);
  await press(page, "Reload");
  await shows(page.getByRole("status"), "reloaded lamps");
  await page.getByRole("switch", { checked: true }).click();
  await shows(page.getByRole("status"), "deactivated lamps");

  await open({ feature: "turbo" });
  await enter(page.getByLabel("boost"), "9");
  await shows(page.getByRole("alert"), "5");
  await enter(page.getByLabel("boost"), "2.5");
  await becomes(async () => (await say("setting boost")).value, 2.5);
  assert.equal(await page.locator(".edges .uses").count(), 1);
  assert.equal(await page.locator(".edges .conflicts").count(), 1);
  await page.locator(".node", { hasText: "rival" }).click();
  await page.getByRole("article", { name: "rival" }).getByRole("switch").click();
  await shows(page.getByRole("alert"), "both tune the engine");
});

pageTest("a field is edited, and says why it has its value", {}, async ({ page, open, say }) => {
  await say("activate lamps", "spawn Cart", "spawn Truck name=truck", "tag truck red");
  await open({ view: "actors" });
  await link(page, "truck").click();
  const litres = page.getByLabel("Fuel.litres");
  await shows(page.locator(".why"), "160 = 80 from yard, times 2 from turbo");
  await shows(page.locator(".reasons"), /Lamp.*from lamps.*lacks crewed/);
  await shows(page.locator("dl"), /Tags.*red/);

  await enter(litres, "many");
  await shows(page.getByRole("alert"), "Fuel.litres");
  assert.equal(await litres.inputValue(), "many");
  await enter(litres, "21");
  await shows(page.locator(".why"), "42 = 21, times 2 from turbo");
  assert.equal((await say("get truck Fuel.litres")).value, 42);

  await litres.fill("12");
  await page.getByLabel("Tag", { exact: true }).focus();
  await say("set truck Fuel.litres 5");
  await shows(page.locator(".why"), "10 = 5");
  assert.equal(await litres.inputValue(), "12", "a refresh keeps what was typed");
  await litres.press("Escape");
  assert.equal(await litres.inputValue(), "5");

  await say("destroy truck");
  await shows(page.getByRole("article"), "has been destroyed");
});

pageTest("whatever is typed into a field arrives as it is", {}, async ({ page, open, say }) => {
  const name = 'the "old" post #1';
  const word = '"the \\"old\\" post #1"';
  await say(`spawn Post name=${word}`);
  await open({ view: "actors", actor: name });
  for (const words of ['a "b" # c\\', '\\"\nquit', "[1] = é", ""]) {
    await enter(page.getByLabel("Sign.words"), words);
    await becomes(async () => (await say(`get ${word} Sign.words`)).value, words);
  }
  await enter(page.getByLabel("Sign.marks"), "[1, 2]");
  await enter(page.getByLabel("Sign.place"), " 3 , -4.5");
  await page.getByLabel("Sign.lit").click();
  const wanted = { words: "", marks: [1, 2], place: [3, -4.5], lit: true };
  await becomes(async () => (await say(`show ${word}`)).components.Sign, wanted);
});

pageTest("100,000 actors are paged and filtered, and owners unfold", {}, async ({ page, open, say }) => {
  await say("spawn Crate count=99998", "spawn Truck name=truck", "spawn Post name=post owner=truck", "tag post tall");
  await open({ view: "actors" });
  await shows(page.locator(".pager"), "1–25 of 100,000 actors");
  await press(page, "Next");
  await shows(page.locator(".pager"), "26–50");
  await enter(page.getByLabel("Page"), "9999");
  await shows(page.locator(".pager"), "99,976–100,000");
  await page.reload();
  await shows(page.locator(".pager"), "99,976–100,000");

  await page.getByLabel("Component").selectOption("Fuel");
  await becomes(() => page.locator("tbody td").allTextContents(), ["truck", "Truck", "160", ""]);
  await page.getByLabel("Component").selectOption("");
  await page.getByLabel("Tag", { exact: true }).pressSequentially("tall");
  await becomes(() => page.locator("tbody a").allTextContents(), ["post"]);

  await open({ view: "actors", tree: 1, class: "Cart" });
  await press(page, "What truck owns");
  await shows(page.locator(".tree .tree"), "post");
});

pageTest("a switch is previewed and made, and a failed one shows its cause", {}, async ({ page, open, say }) => {
  const fate = (name) => page.getByRole("region", { name }).getByRole("link").allTextContents();
  await say("activate signs");
  await open({ view: "experiences" });
  await link(page, "night").click();
  await shows(page.getByRole("article"), "The yard by night");
  assert.deepEqual(await fate("Keeps"), ["armour", "signs", "yard"]);
  assert.deepEqual(await fate("Adds"), ["lamps"]);
  assert.deepEqual(await fate("Removes"), ["graffiti", "turbo"]);
  assert.equal((await say("census")).experience, "day");

  await press(page, "Switch to night");
  await shows(page.locator(".standing"), "night");
  const before = await say("census");
  assert.deepEqual(before.features, ["armour", "lamps", "signs", "yard"]);

  await link(page, "storm").click();
  await press(page, "Switch to storm");
  await shows(page.getByRole("alert"), "washed_away.json");
  assert.deepEqual(await say("census"), before);
  await page.getByRole("link", { name: "Log 1" }).click();
  await shows(page.locator(".lines .error"), "washed_away.json");
});

pageTest("what features and actors say is text, and never markup", {}, async ({ page, open, say }) => {
  const markup = "<i>x</i>";
  await open({ feature: "graffiti" });
  await shows(page.locator(".description"), "<script>document.title = 'painted'</script><img src=x");
  await shows(page.locator("dl"), "<b>The night shift</b>");
  assert.equal(await page.locator("#app :is(script, b, main img)").count(), 0);

  await say(`spawn Post name=${markup}`, `tag ${markup} ${markup}`, `emit ${markup} ${markup} ${markup}=${markup}`);
  for (const view of ["actors", "log"]) {
    await open({ view, actor: markup });
    await shows(page.locator("main a"), markup);
    assert.equal(await page.locator("#app i").count(), 0);
  }
  assert.equal(await page.title(), "Log · davit");
});

pageTest("time is charted, paused and stepped", {}, async ({ page, open, say }) => {
  const frame = async () => (await say("tick 0")).frame;
  await say("activate gameplay", "activate bots");
  await open({ view: "time" });
  await shows(page.locator("tbody"), "The host and the game");
  await shows(page.locator("tbody a"), /bots|gameplay/);
  await press(page, "Pause");
  await shows(page.locator("main"), "paused");
  const paused = await frame();
  await press(page, "Step");
  await shows(page.locator(".frame"), `frame ${(paused + 1).toLocaleString("en")}`);
  assert.equal(await frame(), paused + 1);
  await press(page, "Resume");
  await becomes(async () => (await frame()) > paused + 5, true);
});

const twoWorlds = { options: ["--world", "left:standalone", "--world", "right:standalone"] };
pageTest("the console, saves and the choice of world", twoWorlds, async ({ page, open, say }) => {
  await open();
  await page.getByLabel("World").selectOption("right");
  const line = page.getByLabel("Console", { exact: true });
  await line.fill("spawn Tr");
  await line.press("Tab");
  await becomes(() => line.inputValue(), "spawn Truck ");
  await line.press("Enter");
  await shows(page.locator(".standing"), "1 actor");
  assert.deepEqual((await say("census")).actors, {});

  await press(page, "Saves");
  await page.getByLabel("File").fill("slot 1.save");
  await page.keyboard.press("Enter");
  await shows(page.getByRole("dialog"), "saved slot 1.save");
  await press(page, "Close");
  await enter(line, "world left");
  await shows(page.locator(".standing"), "0 actors");
  await press(page, "Saves");
  await press(page, "Load");
  await shows(page.getByRole("dialog"), "loaded slot 1.save");
  await press(page, "Save");
  await shows(page.getByRole("dialog"), "saved slot 1.save");
  assert.deepEqual((await say("census")).actors, { Truck: 1 });
  await page.keyboard.press("Escape");

  await enter(line, "spwan");
  await shows(page.getByRole("log"), "did you mean 'spawn'?");
  await line.press("ArrowUp");
  assert.equal(await line.inputValue(), "spwan");
});

function writeMods(folder) {
  const names = Array.from({ length: 500 }, (_, i) => `mod${i}`);
  names.forEach((name, i) => {
    mkdirSync(`${folder}/plugins/${name}`, { recursive: true });
    const requires = i ? [names[(i - 1) >> 2]] : [];
    writeFileSync(`${folder}/plugins/${name}/feature.json`, JSON.stringify({ name, requires }));
  });
  mkdirSync(`${folder}/experiences`);
  writeFileSync(`${folder}/experiences/many.json`, JSON.stringify({ features: names }));
  return "many";
}

pageTest("one of 500 features is found by keyboard", { prepare: writeMods }, async ({ page, open }) => {
  await open();
  await shows(page.locator(".graph"), "The 20 of 500 features");
  await page.keyboard.press("/");
  await page.keyboard.type("mod12");
  await becomes(() => page.locator(".list a").count(), 11);
  for (const key of ["Tab", "End", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await page.getByRole("article", { name: "mod128" }).waitFor();
  assert.deepEqual(await page.locator(".node text").allTextContents(), ["mod128", "mod31", "mod7", "mod1", "mod0"]);
  await page.goBack();
  await shows(page.locator(".detail"), "Choose a feature");

  await open({ feature: "mod0" });
  await page.getByRole("searchbox").fill("mod49");
  await page.getByRole("searchbox").press("Enter");
  await page.getByRole("article", { name: "mod49" }).waitFor();
  await page.goBack();
  await page.goBack();
  await becomes(() => page.getByRole("searchbox").inputValue(), "mod12");
});

const narrowAndDark = { viewport: { width: 360, height: 740 }, colorScheme: "dark" };
pageTest("each view fits a narrow window, and the theme can be chosen", narrowAndDark, async ({ page, open, say }) => {
  await say("spawn Truck name=truck");
  for (const view of ["Features", "Experiences", "Actors", "Time", "Log"]) {
    await open({ view: view.toLowerCase(), feature: "turbo", actor: "truck" });
    await page.getByRole("main", { name: view }).locator("h2").first().waitFor();
    const overflows = (selector) => page.locator(selector).evaluate((box) => box.scrollWidth > box.clientWidth);
    assert.deepEqual([await overflows("html"), await overflows("main")], [false, false], view);
  }
  const isDark = () => page.evaluate(() => /\d+/.exec(getComputedStyle(document.body).backgroundColor)[0] < 128);
  assert.ok(await isDark());
  await press(page, "Light or dark");
  await page.reload();
  await page.getByRole("main").waitFor();
  assert.ok(!(await isDark()));
});

pageTest("it says when the token is wrong, and when the host has gone", {}, async ({ page, open, root, stop }) => {
  await page.goto(`${root}#token=stale`);
  await shows(page.getByRole("alert"), "does not know this token");
  await open({ world: "atlantis" });
  await shows(page.getByRole("alert"), "no such world");
  await open({ feature: "turbo" });
  await page.getByLabel("boost").fill("3");
  await stop();
  await shows(page.getByRole("alert"), "The host has gone");
  assert.equal(await page.getByLabel("boost").inputValue(), "3");
});
