// What the tests of figures in other people's pages share.
import { hear, see } from "./support.js";

export const BRIEF = { "train.samples": 320, eval: { points: 1, validation: 32, test: 32 } };
export const TRAINABLE = `<wire-lab experiment='${JSON.stringify(BRIEF)}' show="input learned wiring"></wire-lab>`;
export const PAIR = `<wire-lab show="input tags"></wire-lab>`;

export const drawn = (host) => hear(host, ".tags", /step \d+\/[1-9]/);

export async function trains(host) {
  await host.locator("button.train").first().click();
  await see(host, ".status", "Trained on 320 boards");
}

/** Waits until `check`, which runs in the page, holds for the element. */
export async function until(locator, check, argument) {
  const element = await locator.elementHandle();
  const call = new Function("[element, argument]", `return (${check})(element, argument)`);
  await (await element.ownerFrame()).waitForFunction(call, [element, argument], { polling: 50 });
}

/** Waits until the first board is painted with the light or the dark scheme's empty cell. */
export const paintedAs = (host, scheme) =>
  until(
    host.locator("canvas").first(),
    (canvas, red) => canvas.getContext("2d").getImageData(3, 3, 1, 1).data[0] === red,
    { light: 0xf0, dark: 0x20 }[scheme],
  );

/** Waits until all of a figure's panels lie inside the box that `selector` names, or its window. */
export const liesInside = (figure, selector) =>
  until(
    figure.locator(".panels").first(),
    (panels, selector) => {
      const lab = panels.getRootNode().host.getRootNode().host;
      const room = selector
        ? lab.closest(selector).getBoundingClientRect()
        : { top: 0, left: 0, bottom: innerHeight, right: innerWidth };
      const { top, left, bottom, right } = panels.getBoundingClientRect();
      const over = [room.top - top, room.left - left, bottom - room.bottom, right - room.right];
      return bottom > top && Math.max(...over) < 1;
    },
    selector,
  );
