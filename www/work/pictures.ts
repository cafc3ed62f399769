// The boards and charts that a lab shows, as files.
import { loadAsset } from "../assets/load";
import { BoardView } from "../views/board";
import { ChartView, headingOf } from "../views/chart";
import type { Downloads } from "./downloads";

export interface ChartLook {
  width: number;
  height: number;
  /** A PNG's pixels for each of those. */
  scale: number;
  isCaptioned: boolean;
}

export function boardPictures(root: ShadowRoot): Downloads[] {
  const boards = viewsIn(root, BoardView);
  const isAlone = (board: BoardView) =>
    board.closest("section")?.querySelectorAll("wirelab-board").length === 1;
  return boards.filter(isAlone).map((board) => {
    const [heading, plot] = [headingOf(board), () => loadAsset("plot")];
    const still = async () => board.picture && (await plot()).boardPng(board, board.picture);
    const moving = async () => board.film && (await plot()).boardGif(board, board.film);
    const forms = [{ label: "Picture", name: `${stemOf(heading)}.png`, make: still }];
    if (board.film)
      forms.push({ label: "Animation", name: `${stemOf(heading)}.gif`, make: moving });
    return [heading, forms];
  });
}

export function chartPictures(root: ShadowRoot, look: ChartLook, title?: string): Downloads[] {
  return viewsIn(root, ChartView).map((chart) => {
    const [heading, svg] = [headingOf(chart), () => chart.toSvg(look, title)];
    const png = async () => (await loadAsset("plot")).pngFile(await svg(), look.scale);
    const stem = stemOf(heading);
    return [
      heading,
      [
        { label: "SVG", name: `${stem}.svg`, make: svg },
        { label: "PNG", name: `${stem}.png`, make: png },
      ],
    ];
  });
}

const stemOf = (heading: string) =>
  heading
    .toLowerCase()
    .match(/[a-z\d]+/g)
    ?.join("-") ?? "chart";

function viewsIn<View extends Element>(root: ShadowRoot, kind: new () => View): View[] {
  return [...root.querySelectorAll("*")].flatMap((element) => {
    if (element instanceof kind) return element;
    return element.shadowRoot ? viewsIn(element.shadowRoot, kind) : [];
  });
}
