// Living in someone else's page: many elements, their methods and events, and no side effects.
import assert from "node:assert/strict";
import { hosted, script } from "./host.js";
import { button, drag, hear, pageTest, rowsOf, see } from "./support.js";

const FIGURE = `<wire-lab show="input tags" autoplay style="width: 600px"></wire-lab>`;
const drawn = (element) => hear(element, ".tags", /step \d+\/[1-9]/);

pageTest(
  "twenty elements share their workers, keep their own state, and rest off screen",
  async (page) => {
    const elements = await page.locator("wire-lab").all();
    await Promise.all(elements.map(drawn));
    assert.equal(page.workers().length, 1);

    const before = await rowsOf(elements[1]);
    await button(elements[0], "Clear").click();
    await drag(page, ".input", 15, [[3, 0]]);
    assert.equal((await rowsOf(elements[0])).join("").replaceAll(".", ""), "#");
    assert.deepEqual(await rowsOf(elements[1]), before);

    await page.evaluate(() => {
      for (const element of document.querySelectorAll("wire-lab")) element.play();
      scrollTo(0, 1e6);
    });
    await page.waitForTimeout(1000);
    const work = await page.evaluate(async () => {
      let calls = 0;
      window.requestAnimationFrame = Worker.prototype.postMessage = () => calls++;
      await new Promise((resolve) => setTimeout(resolve, 1000));
      return calls;
    });
    assert.equal(work, 0);
  },
  {
    route: hosted(`${script}${FIGURE.repeat(20)}<p style="height: 4000px">`),
    reducedMotion: "no-preference",
  },
);

pageTest(
  "many runs share one pool and one load of its module",
  async (page) => {
    const loads = [];
    page.on("request", (request) => request.url().endsWith("-simd.js") && loads.push(request));
    const seeds = await page.evaluate(() => {
      const run = (element) => {
        element.play();
        return new Promise((resolve) =>
          element.addEventListener("result", ({ detail }) => resolve(detail.experiment.seed)),
        );
      };
      return Promise.all([...document.querySelectorAll("wire-lab")].map(run));
    });
    assert.deepEqual(seeds, [...Array(20).keys()]);
    assert.equal(loads.length, 1);
    assert.ok(page.workers().length <= 9);
  },
  {
    route: hosted(
      script +
        Array.from({ length: 20 }, (_, seed) => {
          const experiment = {
            seed,
            "train.samples": 320,
            eval: { points: 1, validation: 32, test: 32 },
          };
          return `<wire-lab show="learned" experiment='${JSON.stringify(experiment)}'></wire-lab>`;
        }).join(""),
    ),
  },
);

pageTest(
  "a hundred elements added and removed leave nothing behind",
  async (page) => {
    const session = await page.context().newCDPSession(page);
    const cycle = async (times) => {
      await page.evaluate(async (times) => {
        for (let time = 0; time < times; time++) {
          const element = Object.assign(document.createElement("wire-lab"), { autoplay: true });
          element.show = time % 10 ? "input tags learned" : null;
          document.body.append(element);
          while (!element.lab?.element.players.learned.shown?.frame.last_step)
            await new Promise((resolve) => setTimeout(resolve));
          element.remove();
        }
      }, times);
      await page.waitForTimeout(1200);
      await session.send("HeapProfiler.collectGarbage");
      await session.send("HeapProfiler.collectGarbage");
      const { nodes, jsEventListeners } = await session.send("Memory.getDOMCounters");
      const { usedSize } = await session.send("Runtime.getHeapUsage");
      const wasm = await page.workers()[0].evaluate(() => self.core.memory.buffer.byteLength);
      return { nodes, jsEventListeners, usedSize, wasm };
    };
    const [few, many] = [await cycle(20), await cycle(100)];
    assert.deepEqual([many.jsEventListeners, many.wasm], [few.jsEventListeners, few.wasm]);
    // Compiled code and cached templates still grow a little, but not with each element.
    assert.ok(many.nodes - few.nodes < 100, `${many.nodes - few.nodes} nodes`);
    assert.ok(many.usedSize - few.usedSize < 1e6, `${many.usedSize - few.usedSize} bytes`);
  },
  {
    route: hosted(`${script}<body>`),
    inWorkers: () => {
      const { instantiate } = WebAssembly;
      WebAssembly.instantiate = async (...given) => {
        const made = await instantiate(...given);
        self.core = made.instance.exports;
        return made;
      };
    },
  },
);

const HOSTILE = `<style>
  body, wire-lab, * { font: italic 40px/3 serif !important; color: lime !important; letter-spacing: 1em;
    text-transform: uppercase; text-align: right; direction: rtl; white-space: pre; }
  button, canvas, h2, p, section, .row { display: none; }
  body { margin: 0 } wire-lab { margin-right: auto }
</style>`;

pageTest(
  "the script twice, and a host's styles, change nothing, and its URL is left alone",
  async (page) => {
    const element = page.locator("wire-lab");
    await drawn(element);
    const plain = await element.screenshot();
    const address = `${hosted(HOSTILE + script + script + FIGURE)}#slide-3`;
    await page.goto(address);
    await drawn(element);
    assert.ok(plain.equals(await element.screenshot()));
    const entries = await page.evaluate(() => history.length);
    await button(page, "Spiral").click();
    await page.waitForTimeout(600);
    assert.equal(page.url(), address);
    assert.equal(await page.evaluate(() => history.length), entries);
    assert.equal(page.workers().length, 1);
  },
  { route: hosted(`<body style="margin: 0">${script}${FIGURE}`) },
);

pageTest(
  "play, pause and reset work a run, and events tell of it",
  async (page) => {
    const element = page.locator("wire-lab");
    await element.evaluate(async (element) => {
      window.heard = [];
      for (const type of ["progress", "result"])
        document.addEventListener(type, ({ detail }) => window.heard.push({ type, ...detail }));
      element.play();
      await element.pause();
    });
    await see(page, ".status", "Paused at");
    await element.evaluate((element) => element.play());
    await see(page, ".status", "as good as tags");
    const heard = await page.evaluate("heard");
    assert.deepEqual(
      heard.filter(({ type }) => type === "result").map(({ status }) => status),
      ["finished"],
    );
    assert.equal(heard.findLast(({ type }) => type === "progress").samples, 32_000);
    assert.deepEqual(await page.getByRole("button").allInnerTexts(), ["Train"]);
    await element.evaluate((element) => element.reset());
    await see(page, ".status", "A recorded network");
  },
  { route: hosted(`${script}<wire-lab show="wiring train"></wire-lab>`) },
);
