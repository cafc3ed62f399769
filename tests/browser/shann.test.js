import assert from "node:assert/strict";
import {
  assertAccessible,
  button,
  choose,
  drag,
  enter,
  hear,
  pageTest,
  see,
  BRIEF_LABS,
  fileOf,
  linkTo,
  openFiles,
  trainToEnd,
} from "./support.js";

const route = "#/shann";

async function cells(page, name) {
  const row = page.locator(".table tr", {
    has: page.getByRole("rowheader", { name, exact: true }),
  });
  return (await row.locator("td").allInnerTexts()).map(parseFloat);
}

async function pick(page, name, text) {
  const chooser = page.waitForEvent("filechooser");
  await button(page, "Use your own images").click();
  await (await chooser).setFiles({ name, mimeType: "text/csv", buffer: Buffer.from(text) });
}

pageTest(
  "three networks train on MNIST, and can be drawn for, silenced and mapped",
  async (page) => {
    await button(page, "More settings").click();
    await enter(page, "Steps", 2000);
    await enter(page, "Measurements", 2);
    await enter(page, "To converge", 500);
    await button(page, "Train").click();
    await see(page, ".status", "Trained 3 networks");
    const [snn, dnn, shann] = [
      await cells(page, "SNN"),
      await cells(page, "DNN"),
      await cells(page, "SHANN-16"),
    ];
    assert.ok(shann[1] < 0.022 && shann[1] < snn[1] && snn[1] < dnn[1], `${shann} ${snn} ${dnn}`);
    assert.ok(
      [snn, dnn, shann].every(([, , accuracy, converged]) => accuracy > 70 && converged > accuracy),
    );
    await hear(page, ".layers", /Accuracy by layer: SNN .*; DNN .*; SHANN /);
    await hear(page, ".reconstructions", /^SHANN, test image 1: 7$/);

    // At one side, so that it must be centred.
    await drag(page, ".pad", 42, [
      [3, 6],
      [33, 5],
    ]);
    await hear(page, ".reconstructions", /^SHANN, your drawing: 1$/);

    await choose(page, "Silence units of SHANN", "Layer 4, shallow");
    await see(page, ".silence", "On 500 test images");
    const [, before, after] = (await page.locator(".silence p").innerText()).match(
      /error (\S+) → ([\d.]+)/,
    );
    assert.ok(after > 1.5 * before, `${before} to ${after}`);

    await button(page, "Compute").click();
    await hear(page, ".importance", /Layer 4. Shallow units lead at \d+ pixels/);
    await button(page, "Stop").click();
    await assertAccessible(page);
  },
  { route },
);

pageTest(
  "the user's own images train over seeds and d_in, on a phone",
  async (page) => {
    await hear(page, ".reconstructions", "Image, test image 1: 7");
    await pick(page, "cut.csv", "label,a,b,c,d\nleft,1,2,3,4\nleft,1,2");
    await see(page, ".files", "cut.csv: line 3: has 3 values, where 5 are expected");

    const row = (_, index) => (index % 5 < 2 ? "<b>left,200,0,250,0" : "right,0,220,0,180");
    await pick(
      page,
      "bars.csv",
      ["Label,a,b,c,d", ...Array.from({ length: 60 }, row)].join("\r\n"),
    );
    await see(page, ".files", "bars.csv: 50 training and 10 test images.");
    await button(page, "More settings").click();
    for (const [label, value] of [
      ["Width", 8],
      ["Steps", 300],
      ["Measurements", 1],
      ["To converge", 50],
    ]) {
      await enter(page, label, value);
    }
    await page.getByRole("slider", { name: "Shallow units" }).fill("4");
    await choose(page, "Seeds", "2 seeds");
    await button(page, "Train the whole range").click();
    await see(page, ".status", "Trained 20 networks");
    assert.equal((await cells(page, "SHANN-4"))[3], 100);
    await hear(page, ".reconstructions", /^SHANN, test image 2: <b>left$/);
    await assertAccessible(page);

    await button(page, "Back to MNIST").click();
    await hear(page, ".reconstructions", "Image, test image 1: 7");
  },
  { route, viewport: { width: 360, height: 740 }, colorScheme: "dark" },
);

pageTest(
  "MNIST loads only when needed, says why it failed, and is cached once it has loaded",
  async (page) => {
    let requests = 0;
    let fault;
    await page.route("**/wirelab-mnist-2.js", async (route) => {
      requests++;
      const text = await (await route.fetch()).text();
      await (fault ? fault(route, text) : route.fulfill({ body: text }));
    });
    await page.reload();
    await see(page, ".wiring", "30 steps");
    assert.equal(requests, 0);

    const faults = [
      [(route) => route.abort(), /Could not download .*wirelab-mnist-2.js/],
      [(route, text) => route.fulfill({ body: text.slice(0, 9999) }), /mnist-2.js is cut off/],
      [
        (route, text) => route.fulfill({ body: text.replace(/\w{40}/, "A".repeat(40)) }),
        /files are damaged/,
      ],
    ];
    for (const [index, [cause, message]] of faults.entries()) {
      fault = cause;
      await (
        index === 0
          ? page.getByRole("link", { name: "Shallow hierarchy" })
          : button(page, "Try again")
      ).click();
      await see(page, ".waiting", message);
    }
    fault = undefined;
    await button(page, "Try again").click();
    await hear(page, ".reconstructions", "SNN, test image 1");
    await page.reload();
    await hear(page, ".reconstructions", "SNN, test image 1");
    assert.equal(requests, 4);
  },
  { expected: /ERR_FAILED|Invalid or unexpected token/ },
);

pageTest(
  "a folder of pictures is read, summed up and shown, and a drawing keeps its place",
  async (page) => {
    await see(page, ".files", "It reads CSV, IDX, .npy and .npz files");
    const chooser = page.waitForEvent("filechooser");
    await button(page, "Use a folder").click();
    await (await chooser).setFiles("tests/fixtures/files/images/pngs");
    await see(
      page,
      ".files",
      "Read 12 images of 4×4 in 2 classes (0, 1): 10 to train and 2 to test",
    );
    await hear(page, ".examples", "An image of the class 1.");

    // On light paper, a stroke along the top is a dark first row.
    const row = (_, index) =>
      index % 2 ? "top,0,0,0,255,255,255,255,255,255" : "dot,255,255,255,255,0,255,255,255,255";
    await pick(page, "light.csv", Array.from({ length: 12 }, row).join("\n"));
    await see(page, ".files", "Read 12 images of 3×3");
    await drag(page, ".pad", 42, [
      [6, 0],
      [6, 41],
    ]);
    const drawn = await page.waitForFunction(() => {
      const { value: image } = document.querySelector("wire-lab").lab.element.drawn;
      return image?.[2] < 128 && [...image];
    });
    assert.deepEqual(
      (await drawn.jsonValue()).map((value) => value > 127),
      [false, false, false, ...Array(6).fill(true)],
    );
  },
  { route },
);

pageTest("the reader's images train while MNIST is still on its way", async (page) => {
  const hold = async (chunk) => {
    let arrive;
    const arrival = new Promise((resolve) => (arrive = resolve));
    await page.route(`**/wirelab-mnist-${chunk}.js`, (route) =>
      arrival.then(() => route.continue()),
    );
    return arrive;
  };
  const [arriveSoon, arriveLast] = [await hold(1), await hold(2)];
  await page.goto(linkTo({ ...BRIEF_LABS.shann, "train.samples": 320 }));
  await see(page, ".waiting", "Loading the images");
  await openFiles(page, "tests/fixtures/files/images/good.csv");
  await see(page, ".files", "good.csv:");
  await hear(page, ".reconstructions", "SNN, test image 1");
  arriveSoon();
  await page.waitForTimeout(1000);
  await trainToEnd(page);
  arriveLast();
  await button(page, "Back to MNIST").click();
  await see(page, ".files", "MNIST:");
  await hear(page, ".reconstructions", "SNN, test image 1");
  await button(page, "Undo").click();
  await see(page, ".status", "Trained 3 networks");
});

pageTest(
  "a refused file of images is told of, though MNIST has not loaded",
  async (page) => {
    await page.route("**/wirelab-mnist-2.js", (route) => route.abort());
    await page.goto(linkTo(BRIEF_LABS.shann));
    await see(page, ".waiting", "MNIST did not load");
    await openFiles(page, fileOf("notes.csv", "nothing to see"));
    await see(page, ".waiting", /MNIST did not load.*notes\.csv/s);
  },
  { expected: /Failed to load/ },
);
