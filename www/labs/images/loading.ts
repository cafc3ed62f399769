import { type ImageSet, withTestSet, loadMnist } from "../../runtime/image-sets";
import { packFiles } from "../../runtime/own-data";
import { describe } from "../../runtime/describe";
import { type PackedImages, asError } from "../../runtime/messages";
import { dataOf, ownData } from "../../work/state";
import type { PanelLab } from "../common/panel-lab";

/** The images that the lab's settings name, and how their loading is going. */
export class Images {
  /** While loading: the share that has arrived, if that is known. */
  loading?: { share?: number };
  private failure?: { message: string; of?: string };
  private loaded?: ImageSet;
  private request?: { of?: string; done: Promise<unknown> };

  constructor(private readonly lab: PanelLab) {}

  get info() {
    return dataOf(this.lab.settings.now.experiment);
  }

  get set(): ImageSet | undefined {
    return this.loaded?.info.sha256 === this.info?.sha256 ? this.loaded : undefined;
  }

  get problem(): string | undefined {
    return this.failure?.of === this.info?.sha256 ? this.failure?.message : undefined;
  }

  /** Undefined if they do not load, or are files that the work lacks. */
  async load(): Promise<ImageSet | undefined> {
    const [{ info, set }, { on_mnist, experiment }] = [this, this.lab.settings.now];
    const own = ownData(this.lab.history.now, experiment);
    if (set || !info || !(own ?? on_mnist)) return set;
    const get = async (progress: (share: number) => void) =>
      void (this.loaded = await (own ? withTestSet(own) : loadMnist(info, progress)));
    if (this.request?.of !== info.sha256)
      this.request = { of: info.sha256, done: this.attempt(get) };
    await this.request.done;
    return this.set;
  }

  /** The reader's files, or without any MNIST. A failure leaves the images as they were. */
  use(files?: File[]): Promise<void> {
    return this.attempt(async () => {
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
    });
  }

  private async attempt(work: (progress: (share: number) => void) => Promise<void>): Promise<void> {
    const show = (loading?: Images["loading"]) => {
      this.loading = loading;
      this.lab.requestUpdate();
    };
    const of = this.info?.sha256;
    this.failure = undefined;
    show({});
    await work((share) => show({ share })).catch((thrown: unknown) => {
      this.failure = { message: asError(thrown).message, of };
    });
    this.request = undefined;
    show();
  }
}
