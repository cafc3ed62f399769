// The Python package's example notebook and its labs, with no server and no Python behind them.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { button, pageTest, scratch, see } from "./support.js";

const hasPython = !process.env.WIRELAB_SKIP?.includes("python");
const env = {
  ...process.env,
  PATH: `${resolve(".tools/python/bin")}:${process.env.PATH}`,
  WIRELAB_MNIST: resolve("target/release/mnist"),
};
const python = (...given) => promisify(execFile)("python", given, { cwd: scratch, env });

/** The exported page asks elsewhere for scripts that draw formulas, which it has none of. */
async function openOffline(page, name) {
  await page.route(/^https?:/, (route) =>
    route.fulfill({ contentType: "text/javascript", body: "" }),
  );
  await page.goto(pathToFileURL(join(scratch, name)).href);
}

if (hasPython) {
  pageTest("the example notebook runs, and its lab lives on in the exported page", async (page) => {
    const convert = (...given) => python("-m", "nbconvert", "--output-dir", scratch, ...given);
    await convert("--execute", "--to", "notebook", resolve("python/examples/own-task.ipynb"));
    await convert("--to", "html", "own-task.ipynb");
    assert.match(
      readFileSync(join(scratch, "own-task.ipynb"), "utf8"),
      /It solves 20 of 20 boards/,
    );
    await openOffline(page, "own-task.html");
    assert.equal(await page.locator(".jp-OutputArea img").count(), 2);
    await page.locator("iframe").scrollIntoViewIfNeeded();
    const lab = page.frameLocator("iframe");
    await lab
      .getByText(/It solves/)
      .first()
      .waitFor();
    await see(lab, ".examples", /holds the 2000 examples/);
    await button(lab, "Read its rule").click();
    await lab.getByRole("table").first().waitFor();
    const fits = () => Math.abs(innerHeight - document.body.scrollHeight) < 2;
    await page.frames()[1].waitForFunction(fits);
  });

  pageTest("a lab opens on each kind of network, and on a study", async (page) => {
    const shown = {
      "edge/tied": /Trained on|boards/,
      "prey/range": /Trained on|boards/,
      "shann/shann": /SHANN/,
      "study/seeds": /Showing 5 trials/,
    };
    await python(
      "-c",
      `import wirelab
for index, preset in enumerate(${JSON.stringify(Object.keys(shown))}):
    few = {"train.samples": 640, "eval": {"points": 1, "validation": 32, "test": 64}}
    if "shann" in preset: few["eval.classifier"] = {"steps": 2, "converging_steps": 0}
    wirelab.Lab(wirelab.run(preset, set=few)).save(f"{index}.html")`,
    );
    for (const [index, text] of Object.values(shown).entries()) {
      await openOffline(page, `${index}.html`);
      await page.getByText(text).first().waitFor();
      const hasResult = ({ lab }) => {
        const { runs, study } = lab.element.history.now;
        return !!study || runs.some((run) => run.result);
      };
      await page.waitForFunction(hasResult, await page.locator("wire-lab").elementHandle());
      await page.locator("wirelab-chart svg").first().waitFor();
      assert.deepEqual(await page.getByText(/Could not|did not load/).allTextContents(), []);
    }
  });
}
