// Times the Learn lab: its frames on the largest maze, and looking inside its network.

/** Runs in the page: the milliseconds between frames, for two seconds, perhaps while drawing. */
async function frames(lab, draws) {
  const [board, gaps] = [lab.shadowRoot.querySelector(".board wirelab-board"), []];
  let [before, { picture }, pictures] = [await new Promise(requestAnimationFrame), board, 0];
  for (const end = before + 2000; before < end;) {
    if (draws) board.dispatchEvent(new CustomEvent("press", { detail: 300 + gaps.length }));
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - before);
    pictures += board.picture !== picture;
    [before, { picture }] = [now, board];
  }
  return { gaps, picturesASecond: pictures / 2 };
}

/** Gives rows of a name and its figures. */
export async function timeLearn(page, url) {
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await page.goto(`${url}#/learn`);
  const [lab, rows] = [page.locator("wirelab-learn"), []];
  const press = (name) => lab.getByRole("button", { name, exact: true }).click();
  const time = async (name, act, shown) => {
    const start = performance.now();
    await act();
    await shown.waitFor();
    rows.push([`${name}, ms`, [performance.now() - start]]);
  };
  const watch = async (name, draws) => {
    const { gaps, picturesASecond } = await lab.evaluate(frames, draws);
    rows.push(
      [`${name}: a frame, ms`, gaps],
      [`${name}: new pictures a second`, [picturesASecond]],
    );
  };
  await time(
    "reading the rule, with loading the core",
    () => press("Read its rule"),
    lab.getByText("stays on while"),
  );
  await time(
    "recording a 59×59 maze",
    () => press("Record and silence its units"),
    lab.getByText(/120 of/),
  );
  await press("Record and silence its units");

  await press("Train from noise");
  await watch("drawing on 59×59 while it trains", true);
  await lab.getByText("It solves").waitFor();
  const size = lab.getByLabel("Size of this board");
  await size.fill("255");
  await time(
    "a 255×255 maze, until it plays",
    () => size.press("Enter"),
    lab.getByLabel(/255 by 255. Still working/).first(),
  );
  await lab.getByText(/step [1-9]/).waitFor();
  await watch("playing 255×255", false);
  return rows;
}
