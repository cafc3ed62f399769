import { type CSSResultGroup, css } from "lit";
import { property } from "lit/decorators.js";
import type { Legend } from "../../runtime/core-types";
import type { Network } from "../../runtime/messages";
import { select } from "../../views/fields";
import { BARRIERS } from "../common/grid-pictures";
import { shareTask } from "../common/settings";
import { LazyPanel } from "../common/lazy-panel";
import type { Subject } from "./panels";

/** A panel that studies one of a lab's networks on the lab's board. */
export abstract class InsidePart extends LazyPanel {
  @property({ attribute: false }) subject!: Subject;

  private readonly kept = new Map<string, [inputs: unknown[], value: unknown]>();

  static override styles: CSSResultGroup = [
    LazyPanel.styles,
    css`
      :host {
        margin-top: 0;
        padding-top: 8px;
      }
      h3 {
        line-height: 1.1;
        white-space: normal;
      }
      header select {
        min-width: 0;
      }
      @container (width < 660px) {
        .panels > section {
          grid-column: 1 / -1;
        }
      }
    `,
  ];

  protected get settings() {
    return this.subject.training.lab.settings.now;
  }

  protected get legend(): Legend {
    return this.settings.legend ?? BARRIERS;
  }

  /** The lab's networks, and its other finished runs on the same task. */
  protected get networks(): [string, Network][] {
    const { training, networks } = this.subject;
    const runs = training.runs.all.filter(
      (run) =>
        run.result &&
        run !== training.runs.shown &&
        !run.experiment.net.decision &&
        shareTask(run.experiment, this.settings.experiment),
    );
    const numbered = runs.map((run): [string, Network] => [
      `Run ${training.runs.all.indexOf(run) + 1}: ${training.nameOf(run)}`,
      training.network(run),
    ]);
    return [...networks, ...numbered];
  }

  /** It needs the whole core, which the viewer lacks. */
  protected get network(): Network {
    const { networks } = this;
    const [, network] =
      networks.find(([name]) => name === this.history.text("inside.network")) ?? networks[0] ?? [];
    return { experiment: this.settings.experiment, ...network, isLight: false };
  }

  protected networkMenu() {
    const names = this.networks.map(([name]) => name);
    const chosen =
      names.find((name) => name === this.history.text("inside.network")) ?? names[0] ?? "";
    const choices = names.map((name): [string, string] => [name, name]);
    return names.length > 1
      ? select("Network to look inside", "", choices, chosen, this.history.setter("inside.network"))
      : undefined;
  }

  /** Made anew only when its inputs change, since a new board makes a player compute again. */
  protected keep<T>(name: string, inputs: unknown[], make: () => T): T {
    const [before, value] = this.kept.get(name) ?? [];
    if (before?.length === inputs.length && before.every((input, at) => input === inputs[at]))
      return value as T;
    const made = make();
    this.kept.set(name, [inputs, made]);
    return made;
  }
}
