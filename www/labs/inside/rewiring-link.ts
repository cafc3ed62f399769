import { nothing } from "lit";
import { analyst } from "../../runtime/pool";
import { emit } from "../../views/define";
import { link } from "../../views/fields";
import { dataOf } from "../../work/state";
import type { PanelLab } from "../common/panel-lab";

/** Opens a whole lab's network in the lab that edits it layer by layer, as a file of it would. */
export function rewiringLink(lab: PanelLab) {
  const { experiment, lab: home, on_mnist } = lab.settings.now;
  const hasOwnData = dataOf(experiment) && !on_mnist;
  if (
    !lab.opens ||
    lab.show ||
    home === "wiring" ||
    experiment.net.rule ||
    experiment.net.pretrain ||
    hasOwnData
  )
    return nothing;
  const open = async () => {
    const spelled = await analyst().call((api) => api.spelledOut(experiment));
    emit(lab, "open", [new File([JSON.stringify(spelled)], "wiring.json")]);
  };
  return link("Edit it layer by layer", open, { look: "hint" });
}
