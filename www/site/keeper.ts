import type { Lab } from "../labs";
import { plural } from "../views/format";
import type { Attachment } from "../work/packing";
import { dataOf } from "../work/state";
import { type StoredWork, findWork, storePart, storeWork } from "./storage";

/** Keeps one piece of work in the browser's storage, as it changes. */
export class Keeper {
  /** The version of each part that storage has. */
  private readonly versions = new Map<string, string | undefined>();

  constructor(private stored?: StoredWork) {}

  get isStored(): boolean {
    return !!this.stored;
  }

  /** Writes what has changed. Calls must not overlap. It rejects if storage is full or blocked. */
  async keep({ name: lab, element }: Lab, state: string, parts: Attachment[]): Promise<void> {
    const { title, runs, study, settings, homework } = element.history.now;
    const ids = [...new Set([...(this.stored?.parts ?? []), ...parts.map(({ id }) => id)])];
    if (state !== this.stored?.state) {
      // If another tab has gone on with this work, the two part ways here.
      const isOurs = this.stored && (await findWork(this.stored.id))?.state === this.stored.state;
      // It may also have been deleted, with its parts.
      if (!isOurs) this.versions.clear();
      const id = (isOurs && this.stored?.id) || Math.random().toString(36).slice(2);
      const trained = study?.result.trials.length ?? runs.length;
      const { experiment } = settings ?? {};
      const subject = experiment && [
        dataOf(experiment)?.name ?? experiment.task.kind,
        `seed ${experiment.seed}`,
      ];
      const about = [homework && "homework", ...(subject ?? []), trained && plural(trained, "run")]
        .filter(Boolean)
        .join(", ");
      const work = { id, state, lab, title, about, time: Date.now(), parts: ids };
      await storeWork(work);
      this.stored = work;
    }
    for (const { id, version, whole } of parts) {
      if (version === undefined || this.versions.get(id) === version) continue;
      // A run that has failed meanwhile says so itself, and its last copy stays.
      const part = await whole.make().catch(() => undefined);
      if (part) await storePart(id, part);
      this.versions.set(id, version);
    }
  }
}
