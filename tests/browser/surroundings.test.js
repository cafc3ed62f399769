// A figure takes its width, its colours and its window from the page around it.
import assert from "node:assert/strict";
import { BRIEF, PAIR, TRAINABLE, drawn, liesInside, paintedAs, trains, until } from "./figures.js";
import { hosted, script, subfolder } from "./host.js";
import { button, pageTest, see, setAttributes, site } from "./support.js";

const LOADERS = {
  "as a module": `<script type="module" src="${site}wirelab.js?v=1"></script>`,
  "by an import": `<script type="module">import("${site}wirelab.js")</script>`,
  "under Trusted Types": `<meta http-equiv="Content-Security-Policy"
    content="require-trusted-types-for 'script'; trusted-types wirelab lit-html">${script}`,
};
for (const [how, loader] of Object.entries(LOADERS))
  pageTest(`it trains when loaded ${how}`, trains, { route: hosted(loader + TRAINABLE) });

pageTest(
  "a Trusted Types policy that leaves wirelab out is named",
  (page) => see(page, "[role=alert]", "needs wirelab in its trusted-types"),
  {
    route: hosted(script + PAIR, {
      "content-security-policy": "require-trusted-types-for 'script'; trusted-types lit-html",
    }),
    expected: /Trusted/,
  },
);

pageTest(
  "it takes values as frameworks give them",
  async (page) => {
    const element = page.locator("wire-lab");
    const autoplays = () => element.evaluate(({ lab }) => lab.element.autoplay);
    await button(page, "Train").waitFor();
    assert.equal(await autoplays(), false);
    for (const [autoplay, isOn] of [
      ["", true],
      ["false", false],
      [true, true],
    ]) {
      await element.evaluate((element, autoplay) => (element.autoplay = autoplay), autoplay);
      assert.equal(await autoplays(), isOn);
    }
    const give = (experiment) =>
      element.evaluate(async (element, experiment) => {
        element.experiment = { ...experiment, eval: new Proxy(experiment.eval, {}) };
        await element.pause();
        return element.lab.element.history.now.runs.length;
      }, experiment);
    await give(BRIEF);
    await trains(page);
    assert.deepEqual([await give(BRIEF), await give({ ...BRIEF, seed: 2 })], [1, 0]);
  },
  { route: hosted(`${script}<wire-lab show="wiring" autoplay="false"></wire-lab>`) },
);

const SHRINKING = [
  "display: flex; justify-content: center",
  "display: flex; flex-direction: column; align-items: center",
  "display: grid; place-items: center",
  "display: table; margin: auto",
  "display: inline-block",
  "float: left",
];

pageTest(
  "a layout that shrinks to fit gives it a width, and no more than there is",
  async (page) => {
    for (const element of await page.locator("wire-lab").all()) await drawn(element);
    for (const [width, expected] of [
      [1280, 640],
      [360, 344],
    ]) {
      await page.setViewportSize({ width, height: 800 });
      const widths = await page
        .locator("wire-lab")
        .evaluateAll((all) => all.map((one) => one.offsetWidth));
      assert.deepEqual(
        widths,
        SHRINKING.map(() => expected),
      );
    }
  },
  {
    route: hosted(
      script + SHRINKING.map((style) => `<div style="${style}">${PAIR}</div>`).join(""),
    ),
  },
);

pageTest(
  "it follows each kind of dark switch, and is padded on another colour than its own",
  async (page) => {
    const inset = async () =>
      (await page.locator(".input").boundingBox()).x -
      (await page.locator("wire-lab").boundingBox()).x;
    const inPage = (code) => page.evaluate(`void (${code})`);
    await drawn(page);
    for (const [on, off] of [
      [
        "document.documentElement.dataset.theme = 'dark'",
        "delete document.documentElement.dataset.theme",
      ],
      ["document.body.className = 'night'", "document.body.className = ''"],
      [
        "document.querySelector('meta').content = 'dark'",
        "document.querySelector('meta').content = ''",
      ],
    ]) {
      await inPage(on);
      await paintedAs(page, "dark");
      assert.equal(await inset(), 12, on);
      await inPage(off);
      await paintedAs(page, "light");
      assert.equal(await inset(), 0, off);
    }
    await page.emulateMedia({ colorScheme: "dark" });
    await paintedAs(page, "dark");
    await inPage("document.body.style.background = 'white'");
    await paintedAs(page, "light");
    await setAttributes(page, { scheme: "dark" });
    await paintedAs(page, "dark");
    assert.equal(await inset(), 12);
  },
  {
    route: hosted(`<meta name="color-scheme"><style>
      [data-theme=dark] { color-scheme: dark }
      .night { background: oklch(0.25 0 0); transition: background 0.1s }
    </style>${script}<main>${PAIR}</main>`),
  },
);

pageTest(
  "under forced colours, sliders keep their track and keys their colour",
  async (page) => {
    const styleOf = (selector, name) =>
      page
        .locator(selector)
        .first()
        .evaluate((it, name) => getComputedStyle(it)[name], name);
    assert.match(await styleOf("[type=range]", "backgroundImage"), /gradient\(rgb\(255, 255, 255/);
    assert.match(await styleOf(".arrivals span[style]", "backgroundImage"), /gradient/);
    assert.equal(await styleOf("h2", "color"), "rgb(255, 255, 255)");
  },
  {
    route: hosted(`${script}<wire-lab preset="tags/edge" scheme="light"></wire-lab>`),
    forcedColors: "active",
    colorScheme: "dark",
  },
);

pageTest(
  "moved to another window, it keeps its look, plays there, and makes new panels",
  async (page) => {
    await drawn(page);
    const [other] = await Promise.all([
      page.waitForEvent("popup"),
      page.evaluate(() => {
        open("", "", "width=900,height=700").document.body.append(
          document.querySelector("wire-lab"),
        );
        // The first window gets no frames once the second covers it.
        window.requestAnimationFrame = () => 0;
      }),
    ]);
    await button(other, "Clear").click();
    await paintedAs(other, "light");
    await button(other, "Spiral").click();
    await other.getByRole("slider").fill("0");
    await other.getByRole("button", { name: /^Play/ }).click();
    await see(other, ".tags output", /step [2-9]/);
    await setAttributes(other, { experiment: BRIEF, show: "input learned wiring" });
    await trains(other);
    await liesInside(other);
  },
  { route: hosted(script + PAIR) },
);

pageTest(
  "figures that were never scrolled to are ready to print",
  async (page) => {
    await see(page, ".learned h2", "Pretrained network");
    await page.locator(".reconstructions canvas").first().waitFor();
    assert.equal(await page.evaluate("scrollY"), 0);
  },
  {
    route: hosted(`${script}<p style="height: 3000px"></p>
      <wire-lab preset="edge/deep" show="learned"></wire-lab>
      <wire-lab preset="shann/shann" show="reconstructions"></wire-lab>`),
  },
);

const framed = (from, more = "") =>
  `<div style="width: 620px"><iframe src="${from}index.html#/figure?show=input+learned+wiring"
    width="860" height="400" style="max-width: 100%; border: 0" ${more}></iframe></div>`;

const LISTENER = `<script>onmessage = ({ data }) => {
  if (data.subject === "lti.frameResize") document.querySelector("iframe").height = data.height;
}</script>`;

pageTest(
  "an iframe grows where its host allows that, and else its figure fits it",
  async (page) => {
    const sameOrigin = hosted(framed(subfolder)).replace("localhost", "127.0.0.1");
    for (const [address, grows] of [
      [sameOrigin, true],
      [hosted(LISTENER + framed(site)), true],
      [hosted(framed(site, 'sandbox="allow-scripts"')), false],
    ]) {
      await page.goto(address);
      await until(
        page.locator("iframe"),
        (frame, grows) => frame.offsetHeight > 1000 === grows,
        grows,
      );
      await liesInside(page.frameLocator("iframe"));
    }
  },
  { route: "about:blank" },
);

pageTest(
  "a figure too tall to shrink scrolls, and keeps its place when it changes",
  async (page) => {
    await button(page, "More settings").scrollIntoViewIfNeeded();
    const before = await page.evaluate("scrollY");
    await button(page, "More settings").click();
    await page.locator("section.settings").waitFor();
    // It is fitted again a frame and a timer later.
    await page.evaluate(
      () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, 100))),
    );
    assert.ok(before > 300);
    assert.equal(await page.evaluate("scrollY"), before);
  },
  { route: "#/figure?show=input+learned+wiring", viewport: { width: 360, height: 300 } },
);
