// The rule's diagram, whose edits change the lab's settings. `shown` gives its channels their pictures.
import type { RuleShape } from "../../runtime/core-types";
import { type RuleEdit, channelPictures, ruleEditor } from "../../views/rule-editor";
import { type Shown } from "../common/player";
import { Training } from "../common/training";
import { notingWiring } from "../inside/panels";
import { EDITOR } from "./controls";
import * as pictures from "../common/grid-pictures";

export function wiringEditor(training: Training, rule: RuleShape, shown?: Shown<"rule">) {
  const [{ lab }, { settings }] = [training, training.lab];
  const { experiment } = settings.now;
  const [{ offsets, channels }, { activation = "relu" }] = [
    settings.now.rule ?? rule,
    experiment.net,
  ];
  const edit = ({ activation, ...change }: RuleEdit) =>
    settings.change(
      () =>
        activation
          ? { "net.activation": activation }
          : { "net.rule": change, ...(change.offsets && { "net.radius": null }) },
      EDITOR,
      notingWiring(training, experiment),
    );
  const { rows = ["."] } = shown?.board ?? {};
  const [shape, pixels] = [pictures.layout({ rows }), rows.join("").length];
  // A run of another wiring has other channels.
  const isLive = shown?.frame.levels.length === channels * pixels && !lab.isHidden;
  const live = channelPictures(
    shape,
    pixels,
    isLive ? shown.frame.levels : new Uint8Array(channels * pixels),
  );
  return ruleEditor(
    { ...rule, offsets, channels },
    activation,
    live,
    lab.offers("editor") ? edit : undefined,
  );
}
