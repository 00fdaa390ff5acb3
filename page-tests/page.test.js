// Opens the pages that the program writes in headless Chromium. MAZEWALK and CHROMIUM say where the two are, if they
// are not in the debug build and on the PATH.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const root = fileURLToPath(new URL("..", import.meta.url));
const program = process.env.MAZEWALK ?? path.resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "debug/mazewalk");
const onPath = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, "chromium"));
const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
assert.ok(executablePath, "put chromium on the PATH, or set CHROMIUM");

const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
const folder = mkdtempSync(path.join(tmpdir(), "mazewalk-"));
after(() => browser.close().finally(() => rmSync(folder, { recursive: true })));

const example = (name) => readFileSync(path.join(root, "examples", name), "utf8");
const YARD = example("rules/yard.txt");

/** The page of a maze, and its events as the program prints them. An error or a second request fails the test. */
async function open(t, input, options = [], settings = {}) {
  const file = path.join(folder, "run.html");
  const args = ["trace", "-", "-q", "--json", "--picture", file, ...options];
  const lines = execFileSync(program, args, { input, encoding: "utf8", maxBuffer: 1 << 26 }).trim().split("\n");
  const [page, url, faults] = [await browser.newPage(settings), pathToFileURL(file).href, []];
  page.on("pageerror", (error) => faults.push(error));
  page.on("console", (message) => faults.push(message.text()));
  page.on("request", (request) => request.url() === url || faults.push(request.url()));
  t.after(() => page.close().then(() => assert.deepEqual(faults, [])));
  await page.clock.install({ time: 0 });
  await page.goto(url);
  await page.locator("#floor[d]").waitFor({ state: "attached" });
  await page.clock.pauseAt(1e7);
  const moment = async () => Number(await page.inputValue("#scrubber"));
  const texts = (selector) => page.locator(selector).allTextContents();
  return { page, moment, texts, events: lines.map((line) => JSON.parse(line)) };
}

const RULED = [
  ["small.txt", "--base", "1", "--xy"],
  ["rules/layers.txt"],
  ["rules/levels.txt"],
  ["rules/doors.txt", "--doors"],
  ["rules/portal.txt", "--portal", "O"],
  ["rules/ice.txt", "--slide"],
  ["rules/ledge.txt", "--edge", "wrap"],
  ["rules/masks.txt", "--wall-bits", "u=1,r=2,d=4,l=8", "--start", "0,0", "--goal", "1,1"],
];
for (const [name, ...options] of RULED) {
  test(`every moment of ${name} agrees with the printed event, backwards too`, async (t) => {
    const { page, events } = await open(t, example(name), [...options, "--limit", "400"]);
    const shown = await page.evaluate(() => {
      const [scrubber, moments] = [document.querySelector("#scrubber"), []];
      const text = (selector) => document.querySelector(selector).textContent;
      for (let moment = Number(scrubber.max); moment > 0; moment--) {
        scrubber.value = moment;
        scrubber.dispatchEvent(new Event("input"));
        const [walker, route] = [document.querySelector("#walker"), document.querySelector("#route")];
        const [x, y] = route.getAttribute("d").split(/[ML]/).at(-1).split(",");
        const atEnd = walker.getAttribute("transform") === `translate(${x} ${y})`;
        const latest = document.querySelector("#routes .keys")?.textContent;
        moments.unshift({ kind: text("#kind"), words: text("#words"), depth: text("#stack .number"), atEnd, latest });
      }
      return moments;
    });
    assert.equal(shown.length, events.length);
    let newest;
    events.forEach((event, at) => {
      const { kind, words, depth, atEnd, latest } = shown[at];
      newest = event.moves ?? newest;
      assert.deepEqual([kind, Number(depth), atEnd, latest], [event.event, event.depth, true, newest]);
      assert.ok(words.includes(String(event.to ?? event.at)) && words.includes(event.reason ?? ""), words);
    });
  });
}

test("the buttons, the keys and the scrubber move through the search", async (t) => {
  const { page, moment, texts, events } = await open(t, YARD);
  const [first, second] = events.filter(({ event }) => event === "goal").map(({ n }) => n);
  const end = events.length;
  const clicks = [["previous", 0], ["next", 1], ["next", 2], ["previous", 1], ["next-route", first], ["last", end]];
  for (const [button, expected] of [...clicks, ["next", end], ["next-route", end], ["first", 0]]) {
    await page.click(`#${button}`, { force: true });
    assert.equal(await moment(), expected, button);
  }
  const presses = [["ArrowRight", 1], ["PageDown", 2], ["PageUp", 1], ["ArrowLeft", 0], ["n", first], ["N", second]];
  for (const focus of ["#scrubber", "#speed", "#last"]) {
    await page.focus(focus);
    for (const [key, expected] of [...presses, ["p", first], ["p", first], ["End", end], ["Home", 0]]) {
      await page.keyboard.press(key);
      assert.equal(await moment(), expected, `${key} on ${focus}`);
    }
  }
  await page.click("#scrubber", { force: true });
  assert.ok(Math.abs((await moment()) - end / 2) < 3);
  await page.locator("#routes button").last().click({ force: true });
  assert.equal(await moment(), first);
  await page.keyboard.press("End");
  assert.match((await texts("#words"))[0], /The search is over, with \d+ routes/);
  assert.ok(await page.isHidden("#cut"));
});

test("it plays at the chosen speed, pauses, stops at the end and begins again", async (t) => {
  const { page, moment, texts, events } = await open(t, YARD);
  const inASecond = async () => -(await moment()) + (await page.clock.runFor(1000).then(moment));
  await page.click("#play", { force: true });
  assert.deepEqual(await texts("#play"), ["Pause"]);
  assert.ok([4, 5].includes(await inASecond()));
  await page.keyboard.press("Space");
  assert.equal(await inASecond(), 0);
  for (const key of ["+", "+", "-", "Space"]) await page.keyboard.press(key);
  assert.ok([10, 11].includes(await inASecond()));
  await page.selectOption("#speed", "1000", { force: true });
  await inASecond();
  assert.deepEqual([await moment(), await texts("#play")], [events.length, ["Play"]]);
  await page.click("#play", { force: true });
  assert.equal(await moment(), 0);
});

test("symbols and keys stay text", async (t) => {
  const keys = ["</script><img/src>", "&amp;", `"'`, "<!--<script>"];
  const named = ["u", "r", "d", "l"].map((name, at) => `${name}=${keys[at]}`).join(",");
  const options = ["--from", "rows", "--wall", "#", "--start", "S", "--goal", "T", "--keys", named];
  const { page, texts } = await open(t, `S</script>\n&"'#######\n#.......T#\n`, options);
  assert.equal((await texts("#symbols text")).join(""), `S</script>&"'T`);
  assert.deepEqual(await texts("#stack .moves span"), keys);
  await page.keyboard.press("ArrowRight");
  assert.ok((await texts("#words"))[0].includes(keys[0]));
  await page.keyboard.press("n");
  assert.ok((await texts("#routes .keys"))[0].startsWith("&amp; "));
  assert.ok((await texts("#reading"))[0].includes(keys[0]));
  assert.deepEqual([await page.locator("img").count(), await page.locator("script").count()], [0, 2]);
});

test("a capped page says so, and lists only the newest of many routes", async (t) => {
  const { page, texts, events } = await open(t, `S....\n${".....\n".repeat(3)}....T\n`);
  assert.match(await page.innerText("#cut"), /first 100,000 events/);
  await page.keyboard.press("End");
  const routes = events.filter(({ event }) => event === "goal").length;
  assert.match((await texts("#words"))[0], /the search goes on/);
  assert.deepEqual(await texts("#routes .more"), [`and ${(routes - 30).toLocaleString("en")} more`]);
});

test("thin walls and the names of layers are drawn", async (t) => {
  const masks = await open(t, example(RULED.at(-1)[0]), RULED.at(-1).slice(1));
  const walls = example(RULED.at(-1)[0]).match(/\d+/g).map((mask) => Number(mask).toString(2).replaceAll("0", ""));
  assert.equal((await masks.page.getAttribute("#fences", "d")).split("M").length - 1, walls.join("").length);
  const layers = await open(t, example("rules/layers.txt"));
  assert.deepEqual((await layers.texts("#labels text")).filter(isNaN), ["Layer 0", "Layer 1"]);
});

for (const [colorScheme, width] of [["light", 1280], ["dark", 360]]) {
  test(`it fits ${width} pixels, begins ${colorScheme} and can be switched`, async (t) => {
    const { page } = await open(t, example("sadmaze.txt"), [], { colorScheme, viewport: { width, height: 720 } });
    const spills = (part) => part.scrollWidth > part.clientWidth;
    assert.deepEqual([await page.$eval("html", spills), await page.$eval("#stage", spills)], [false, false]);
    const isDark = () => page.$eval("h1", (title) => getComputedStyle(title).color === "rgb(255, 255, 255)");
    assert.equal(await isDark(), colorScheme === "dark");
    await page.click("#theme", { force: true });
    assert.equal(await isDark(), colorScheme !== "dark");
    await page.keyboard.press("t");
    assert.equal(await isDark(), colorScheme === "dark");
  });
}
