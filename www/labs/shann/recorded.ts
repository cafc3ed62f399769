// The recorded study of the paper's networks, which the lab shows until it has a run of its own.
import { Task } from "@lit/task";
import { loadAsset } from "../../assets/load";
import type { AssetName } from "../../assets/registry";
import type { Experiment } from "../../runtime/core-types";
import { GALLERY, galleryAsset } from "../../runtime/gallery";
import { whenWanted } from "../../views/seen";
import type { PanelLab } from "../common/panel-lab";
import { Pretrained } from "../common/pretrained";
import { PAPER_ROLES, type Role } from "./family";
import { measurementsOf } from "./figures";

const entryOf = (name: string) => GALLERY.find((entry) => entry.name === name);
const ENTRIES = [
  ["snn", entryOf("shann-1-snn")],
  ["dnn", entryOf("shann-4-dnn")],
  ["shann", entryOf("shann-4")],
] as const;

async function load() {
  const [study, { importance }] = await Promise.all([loadAsset("run-shann"), loadAsset("report")]);
  return { measurements: measurementsOf(study, PAPER_ROLES), importance };
}

export class RecordedFamily {
  private readonly networks: [Role, Pretrained][];
  private readonly study: Task<[boolean], Awaited<ReturnType<typeof load>> | undefined>;

  constructor(private readonly lab: PanelLab) {
    this.networks = ENTRIES.map(([role]) => [role, new Pretrained(lab)]);
    const ready = whenWanted(lab);
    this.study = new Task(lab, {
      args: (): [boolean] => [this.isWanted],
      task: ([isWanted]) => (isWanted ? ready.then(load) : undefined),
    });
  }

  private get isWanted(): boolean {
    const { settings, history } = this.lab;
    return settings.now.on_mnist && history.now.runs.length === 0;
  }

  /** Call before each render. */
  update(): void {
    this.networks.forEach(([, it], at) => it.want(this.isWanted ? ENTRIES[at]?.[1] : undefined));
  }

  /** Undefined if it is not wanted, or has not loaded. */
  get shown() {
    return this.isWanted ? this.study.value : undefined;
  }

  network(role: Role) {
    return this.networks.find(([own]) => own === role)?.[1].network;
  }

  /** Whether what is shown is of other settings than the lab's. */
  get differs(): boolean {
    const recorded = this.shown?.measurements.family.base.experiment;
    const setup = ({ net, task, train }: Experiment) => JSON.stringify([net, task, train]);
    return !!recorded && setup(recorded) !== setup(this.lab.settings.now.experiment);
  }

  /** What a heading says of it. */
  get label(): string | undefined {
    return this.shown && (this.differs ? "the paper's settings, recorded" : "recorded");
  }

  assets(): AssetName[] {
    const networks = ENTRIES.flatMap(([, entry]) => (entry ? galleryAsset(entry) : []));
    return this.isWanted ? ["run-shann", "report", ...networks] : [];
  }
}
