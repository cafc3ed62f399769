import {
  assertAccessible,
  button,
  choose,
  drag,
  hear,
  pageTest,
  see,
  setAttributes,
} from "./support.js";

const route = "#/tags";

pageTest(
  "each example answers its question",
  async (page) => {
    for (const [title, answer] of [
      ["Edge-connected", "The lit ones."],
      ["Two points", "Yes: the lit pixels hold both tags."],
      ["Tangled curves", "Follow the lit one"],
      ["Through a maze", "amber retraces"],
      ["Territory", "Wherever it claimed first."],
      ["Outrun a fire", "amber blocks the way"],
      ["Inside or outside", "cannot get in"],
    ]) {
      await choose(page, "Example", title);
      await see(page, ".readout", answer);
    }
    await drag(page, ".board", 25, [[1, 3]]);
    await see(page, ".readout", "None: the curve has a gap.");
    await assertAccessible(page);
  },
  { route },
);

pageTest(
  "each of the five choices changes the outcome",
  async (page) => {
    const lit = (count) => hear(page, ".readout", `Readout: ${count} pixel`);
    const tags = [{ colour: "blue", seeds: "painted", painted: [[0, 0]], through: "on" }];
    const rows = ["##..#", "..#..", ".....", "..###", "....."];
    await setAttributes(page, { experiment: { preset: "tags/edge", rows, tags } });
    await lit(2);
    await choose(page, "Adjacency", "8-way");
    await lit(3);
    await choose(page, "Edges", "Wrap around");
    await lit(4);
    await choose(page, "What drawing does", "Draw links");
    await drag(page, ".board", 5, [[1, 2]]);
    await drag(page, ".board", 5, [[3, 2]]);
    await lit(7);
    await hear(page, ".arrivals", "The blue tag arrives from step 0 to 5.");

    await button(page, "Add a tag").click();
    await drag(page, ".board", 5, [[3, 4]]);
    await hear(page, ".probe", "The blue tag arrives: step 5.");
    await hear(page, ".probe", "The amber tag arrives: step 0.");
    await choose(page, "Readout", "Has the last tag");
    await choose(page, "Rule", "First claim wins");
    await lit(3);
    await choose(page, "Rule", "Blocked by a tag");
    await lit(7);
    await choose(page, "Blocked by, amber tag", "blue");
    await lit(3);
    await button(page, "Remove blue").click();
    await lit(7);
    await assertAccessible(page);
  },
  { route, viewport: { width: 360, height: 740 }, colorScheme: "dark" },
);

pageTest(
  "a host's question stays text, and a bad sandbox says what is wrong",
  async (page) => {
    await setAttributes(page, {
      experiment: { preset: "tags/maze", "question.asks": "<i>Way?</i>" },
    });
    await see(page, ".readout", "<i>Way?</i>");
    await setAttributes(page, { experiment: { preset: "tags/maze", rows: ["##"] } });
    await see(page, "[role=alert]", "tags[0].painted: [1, 1] is off the 1×2 board");
  },
  { route },
);
