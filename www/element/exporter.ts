// A program that exports a page prints it once it has loaded, which is before a figure is drawn.
import { isPending } from "../assets/pending";
import { afterFirstPicture } from "../views/seen";

const LOOK_MS = 100;
/** One piece of work starts the next after a gap, which is shorter than this many looks. */
const QUIET_LOOKS = 4;
const MOST_LOOKS = 200;

/** Marp drives a browser, and `--print-to-pdf` runs one with no window and no driver. */
const isExporting = (figure: Element) =>
  navigator.webdriver
    ? !!figure.closest("foreignObject > section")
    : navigator.userAgent.includes("Headless");

/** Keeps the page loading until its figures are drawn. A reader's page is never held up. */
export async function holdExport(figure: Element): Promise<void> {
  if (document.readyState === "complete" || !isExporting(figure)) return;
  // A page is loading for as long as one of its frames is open for writing.
  const frame = Object.assign(document.createElement("iframe"), { hidden: true });
  document.head.appendChild(frame).contentDocument?.open();
  await afterFirstPicture();
  for (let [looks, quiet] = [0, 0]; looks < MOST_LOOKS && quiet < QUIET_LOOKS; looks++) {
    await new Promise((resolve) => setTimeout(resolve, LOOK_MS));
    quiet = isPending() ? 0 : quiet + 1;
  }
  frame.contentDocument?.close();
  frame.remove();
}
