// The My work page: all that this browser has stored, to open, export or delete.
import { html, nothing } from "lit";
import type { WireLab } from "../element/wire-lab";
import { asError } from "../runtime/messages";
import { download } from "../work/disk";
import { hashOf } from "./address";
import type { Page } from "./page";
import * as storage from "./storage";

declare module "../assets/registry" {
  interface Assets {
    work: { MyWork: typeof MyWork };
  }
}

interface Row {
  name: string;
  about: string;
  time?: number;
  /** Resolves to the work's link. */
  state(): Promise<string | undefined>;
  file(): Promise<string | undefined>;
  remove(): Promise<void>;
}

const when = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });

/** A lab that is never shown, to read and write a work with. */
async function opened(source: Parameters<WireLab["open"]>[0]): Promise<WireLab> {
  const element = new (customElements.get("wire-lab") as typeof WireLab)();
  await element.open(source);
  return element;
}

export class MyWork {
  private rows?: Row[];
  private problem?: string;
  private isPersistent?: boolean;
  private confirming?: Row;

  constructor(
    private readonly pages: Page[],
    private readonly onChange: () => void,
  ) {}

  refresh(): Promise<void> {
    return this.attempt(async () => {
      const works = (await storage.storedWorks()).map((work): Row => {
        const lab = this.pages.find(({ route }) => route === work.lab)?.name ?? "";
        return {
          name: work.title ?? lab,
          about: [work.title && lab, work.about].filter(Boolean).join(", "),
          time: work.time,
          state: () => Promise.resolve(work.state),
          file: async () => (await opened({ state: work.state, find: storage.findPart })).whole(),
          remove: () => storage.deleteWork(work),
        };
      });
      const earlier = (
        name: string,
        source: object,
        remove: Row["remove"],
        time?: number,
      ): Row => ({
        ...{ name, about: "from an earlier version", time, remove },
        file: async () => (await opened(source)).whole(),
        async state() {
          const element = await opened(source);
          for (const { id, whole } of element.parts)
            await storage.storePart(id, await whole.make());
          return element.link();
        },
      });
      const autosaves = (await storage.allAutosaves()).map(([key, { checkpoints, time }]) =>
        earlier("Trained networks", { checkpoints }, () => storage.deleteAutosave(key), time),
      );
      const studies = (await storage.lastStudies()).map(([key, experiment]) =>
        earlier("A study", { experiment }, () => storage.deleteLastStudy(key)),
      );
      this.rows = [...works, ...autosaves, ...studies];
      this.isPersistent = await (navigator as Partial<Navigator>).storage?.persisted();
    });
  }

  private async attempt(work: () => Promise<unknown>): Promise<void> {
    this.problem = undefined;
    await work().catch((thrown: unknown) => {
      this.problem = this.rows
        ? asError(thrown).message
        : "This browser's storage is blocked, so nothing is kept here.";
    });
    this.onChange();
  }

  private row(row: Row) {
    const open = () => this.attempt(async () => (location.hash = hashOf("", await row.state())));
    const save = () =>
      this.attempt(async () =>
        download("work.json", new Blob([(await row.file()) ?? ""], { type: "application/json" })),
      );
    const ask = (confirming?: Row) => () => {
      this.confirming = confirming;
      this.onChange();
    };
    const remove = () => this.attempt(() => row.remove().then(() => this.refresh()));
    const isAsked = this.confirming === row;
    const button = (name: string, act: () => unknown) =>
      html`<button class="link" @click=${(event: MouseEvent) => event.detail < 2 && act()}>
        ${name}
      </button>`;
    return html`<li>
      <div>
        <b>${row.name}</b>
        <span class="lead"
          >${[row.about, row.time && when.format(row.time)].filter(Boolean).join(" · ")}</span
        >
      </div>
      <div class="actions">
        ${button("Open", open)} ${button("Export", save)}
        ${isAsked ? button("Delete for good", remove) : nothing}
        ${button(isAsked ? "Keep" : "Delete", ask(isAsked ? undefined : row))}
      </div>
    </li>`;
  }

  render() {
    const { rows, problem, isPersistent } = this;
    const persist = () =>
      this.attempt(async () => {
        this.isPersistent = await navigator.storage.persist();
        if (!this.isPersistent)
          throw new Error("The browser would not promise that. Export what you want to keep.");
      });
    const empty = html`<p>
      Nothing yet. Whatever you draw, set or train in a lab is listed here.
    </p>`;
    return html`<article class="alone">
      <h1>My work</h1>
      <p class="lead">
        It is kept in this browser only, and wirelab deletes none of it unless you ask.
      </p>
      ${problem ? html`<p class="distractor" role="alert">${problem}</p>` : nothing}
      ${
        rows?.length === 0
          ? empty
          : html`<ul class="works">
              ${rows?.map((row) => this.row(row))}
            </ul>`
      }
      <p class="lead" role="status">
        ${isPersistent ? "The browser has promised to keep it." : "The browser itself may clear it: Safari does after seven days without a visit."}
        ${isPersistent === false ? html`<button class="link" @click=${persist}>Ask the browser to keep it</button>` : nothing}
        An exported file opens in any lab, with Open.
      </p>
    </article>`;
  }
}
