import type { Description } from "../../runtime/core-types";
import { describe } from "../../runtime/describe";
import { invalid } from "../../runtime/messages";
import type { State } from "../../work/state";
import type { Work } from "../../work/work";

/** A paper's lab has a trained network and a hand-derived one. A preset stands for any not given. */
export async function besideHand(
  state: State,
  { hand: net }: Work,
  trained: string,
  byHand: string,
) {
  const given = state.settings as Description;
  const other = (preset: string, net?: object) =>
    describe(preset, { task: given.experiment.task, ...(net && { net }) });
  const hand = given.by_hand ? given : await other(byHand, net);
  if (!hand.by_hand) throw invalid("hand: is not a hand-derived network");
  if (!given.by_hand) return { ...state, hand, settings: given };
  // A hash that came with a hand-derived network says nothing of the trained one.
  return {
    ...state,
    hand,
    settings: await other(trained),
    view: { ...state.view, linked: undefined },
  };
}
