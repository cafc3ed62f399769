// A network's answer on a grid task, as a player's board shows it.
import type { Example, Legend } from "../../runtime/core-types";
import { boardPicture, describePixel, isAtRest } from "./grid-pictures";
import type { Player, Shown } from "./player";

type Answer = Shown<"rule" | "activity">;

const boardOf = ({ board }: Answer): Example => ("board" in board ? board.board : board);

/** No pixel is called wrong while the network is still at work. */
export const isJudged = ({ shown, playback }: Player<"rule"> | Player<"activity">) =>
  !!shown && isAtRest(shown) && !playback.playing;

export function answerLook(legend: Legend, player: Player<"rule"> | Player<"activity">) {
  const hasErrors = isJudged(player);
  return {
    draw: (shown: Answer) =>
      boardPicture(
        legend,
        boardOf(shown),
        shown.frame.marks,
        hasErrors ? shown.frame.errors : undefined,
      ),
    describe: (shown: Answer, pixel: number) =>
      describePixel(legend, boardOf(shown), pixel, shown.frame.marks[pixel]),
    inputs: [hasErrors],
  };
}
