// Links and browser storage as format 1 wrote them. The fixtures never change.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { inflateSync } from "node:zlib";
import { button, pageTest, see, site, wirelab } from "./support.js";

const stored = (name) => JSON.parse(readFileSync(`tests/fixtures/format-1/${name}`, "utf8"));
const [links, storage] = [stored("links.json"), stored("storage.json")];

const workIn = (hash) =>
  JSON.parse(inflateSync(Buffer.from(hash.split("state=1.")[1], "base64url")));

/** What the page would share now. */
async function workOf(page, lab) {
  await page.locator(`wirelab-${lab} section`).first().waitFor();
  const link = await page.waitForFunction(() => document.querySelector("wire-lab").link());
  return workIn(`state=${await link.jsonValue()}`);
}

for (const [lab, hash] of Object.entries(links)) {
  pageTest(
    `a released link opens the ${lab} lab whole`,
    async (page) => {
      const work = await workOf(page, lab);
      for (const [field, value] of Object.entries(workIn(hash)))
        assert.deepEqual(work[field], value, field);
    },
    { route: hash },
  );
}

/** Runs in the page: puts back what the browser held, and the tab's entry in its history. */
async function restore({ databases, session, entry, address }) {
  const asBlob = (_, value) =>
    value?.blob ? new Blob([Uint8Array.from(atob(value.blob), (c) => c.charCodeAt(0))]) : value;
  for (const { name, version, store, records } of databases) {
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => {
      const table = opening.result.createObjectStore(store);
      for (const [key, value] of JSON.parse(JSON.stringify(records), asBlob)) table.put(value, key);
    };
    await new Promise((resolve) => (opening.onsuccess = resolve));
    opening.result.close();
  }
  Object.assign(sessionStorage, session);
  history.replaceState(entry, "", address);
}

function storageTest(name, lab, body) {
  pageTest(
    name,
    async (page) => {
      await page.evaluate(restore, {
        ...storage,
        entry: storage.history[lab],
        address: site + links[lab],
      });
      await page.reload();
      await body(page);
    },
    { route: "site.css", expected: /404/ },
  );
}

storageTest(
  "a released autosave resumes to the unbroken run's bits",
  "connectedness",
  async (page) => {
    await see(page, ".status", /Paused at [1-9]/);
    await button(page, "Resume").click();
    await see(page, ".status", "Trained on 200,000 boards");
    const { trained, experiment } = await workOf(page, "connectedness");
    const flags = Object.entries(experiment).map(([k, v]) => `--set=${k}=${JSON.stringify(v)}`);
    assert.ok(wirelab("run", "edge/discover", ...flags).weights_sha256.startsWith(trained));
  },
);

storageTest("the top bar leads to each lab's released autosave", "tags", async (page) => {
  for (const [name, status] of [
    ["Predator & prey", "Trained on 2,000 boards"],
    ["Shallow hierarchy", "Showing saved networks"],
  ]) {
    await page.getByRole("link", { name, exact: true }).click();
    await see(page, ".status", status);
    assert.doesNotMatch(await page.locator(".status").innerText(), /link's/);
  }
});

storageTest("a released study's stored trials need no training", "compare", (page) =>
  see(page, ".status", "has all of its trials"),
);
