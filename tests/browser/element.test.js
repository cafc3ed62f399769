// `<wire-lab>` and the site around it.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { button, pageTest, see, setAttributes } from "./support.js";

pageTest("attributes choose the experiment and the panels", async (page) => {
  const experiment = { net: { depth: 7 } };
  await setAttributes(page, { preset: "edge/deep", experiment, show: "input, Wiring" });
  await see(page, ".wiring", "7 layers and a readout");
  assert.equal(await page.locator(".panels > section").count(), 2);
});

pageTest("bad attributes say what is wrong, as text", async (page) => {
  for (const [attributes, message] of [
    [{ experiment: "{" }, "experiment: is not valid JSON"],
    [{ experiment: null, preset: "<b>x</b>" }, 'none is named "<b>x</b>"'],
    [{ preset: "edge/tags", show: "picture" }, 'there is no panel "picture"'],
  ]) {
    await setAttributes(page, attributes);
    await see(page, "[role=alert]", message);
  }
});

pageTest(
  "the site trains from a file, and asks no server for anything",
  async (page) => {
    const requests = [];
    page.on("request", (request) => requests.push(request.url()));
    await page.reload();
    await button(page, "Train").click();
    await see(page, ".status", "as good as tags");
    assert.deepEqual(
      requests.filter((url) => !/^(file|blob|data):/.test(url)),
      [],
    );
  },
  { route: `${pathToFileURL("dist/index.html")}#/connectedness` },
);

pageTest("a suggestion sets the lab up, and Back undoes it", async (page) => {
  await page.getByRole("link", { name: "Take the loops away." }).click();
  await see(page, ".wiring", "2 layers and a readout");
  await page.goBack();
  await see(page, ".wiring", "30 steps");
});
