import { type ImageSet, withTestSet, loadMnist } from "../../runtime/image-sets";
import { packFiles } from "../../runtime/own-data";
import { describe } from "../../runtime/describe";
import { type PackedImages, asError } from "../../runtime/messages";
import { dataOf, ownData } from "../../work/state";
import type { PanelLab } from "../common/panel-lab";

type Task = "choice" | "load";

interface Request {
  done: Promise<void>;
  share?: number;
}

/** The images that the lab's settings name, and how their loading is going. */
export class Images {
  /** Why files were refused, and why a set did not load, while those are the images wanted. */
  private readonly failures = new Map<Task, { message: string; of?: string }>();
  private loaded?: ImageSet;
  /** The reader's choice of other images, until the settings name them. */
  private choice?: Promise<void>;
  /** The sets that are on their way, by hash. One may no longer be wanted when it arrives. */
  private readonly requests = new Map<string | undefined, Request>();

  constructor(private readonly lab: PanelLab) {}

  get info() {
    return dataOf(this.lab.settings.now.experiment);
  }

  get set(): ImageSet | undefined {
    return this.loaded?.info.sha256 === this.info?.sha256 ? this.loaded : undefined;
  }

  get problem(): string | undefined {
    const current = [...this.failures.values()].filter((it) => it.of === this.info?.sha256);
    return current.map(({ message }) => message).join(" ") || undefined;
  }

  /** While they load: the share that has arrived, if that is known. */
  get loading(): { share?: number } | undefined {
    return this.choice ? {} : this.requests.get(this.info?.sha256);
  }

  private async chosen(): Promise<void> {
    while (this.choice) await this.choice;
  }

  /** Undefined if they do not load, are files that the work lacks, or give way to others meanwhile. */
  async load(): Promise<ImageSet | undefined> {
    await this.chosen();
    const [{ info, set, requests }, { on_mnist, experiment }] = [this, this.lab.settings.now];
    const own = ownData(this.lab.history.now, experiment);
    if (set || !info || !(own ?? on_mnist)) return set;
    const isWanted = () => this.info?.sha256 === info.sha256;
    const progress = (share: number) => {
      request.share = share;
      this.lab.requestUpdate();
    };
    const get = async () => {
      const loaded = await (own ? withTestSet(own) : loadMnist(info, progress));
      if (isWanted()) this.loaded = loaded;
    };
    const request: Request = requests.get(info.sha256) ?? {
      done: this.attempt("load", get, () => requests.delete(info.sha256)),
    };
    requests.set(info.sha256, request);
    await request.done;
    await this.chosen();
    return isWanted() ? this.set : undefined;
  }

  /** The reader's files, or without any MNIST. A failure leaves the images as they were. */
  use(files?: File[]): Promise<void> {
    const earlier = this.choice;
    const choose = async () => {
      await earlier;
      const { settings, history } = this.lab;
      const read = files && (await packFiles("shann/snn", files));
      const own: PackedImages[] = read ? [{ ...read.data, summary: read.summary }] : [];
      const info = read?.data.info ?? dataOf((await describe("shann/snn")).experiment);
      const isSame = info?.sha256 === this.info?.sha256;
      const refusal = await settings.change(
        () => ({ "task.data": info, ...(!isSame && { "task.limit": null }) }),
        undefined,
        { data: [...own, ...history.now.data], ...(!isSame && { ink: undefined }) },
      );
      if (refusal) throw new Error(refusal);
    };
    const choice: Promise<void> = this.attempt("choice", choose, () => {
      if (this.choice === choice) this.choice = undefined;
    });
    return (this.choice = choice);
  }

  private async attempt(task: Task, work: () => Promise<void>, onEnd: () => void): Promise<void> {
    const of = this.info?.sha256;
    this.failures.delete(task);
    this.lab.requestUpdate();
    await work().catch((thrown: unknown) => {
      this.failures.set(task, { message: asError(thrown).message, of });
    });
    onEnd();
    this.lab.requestUpdate();
  }
}
