import { html } from "lit";
import type { History } from "../../work/history";
import "./pair";
import type { PartName, Subject } from "./panels";
import "./population";
import "./rewire";
import "./table";

export const PARTS: Record<PartName, (history: History, subject: Subject) => unknown> = {
  table: (history, it) =>
    html`<wirelab-rule-table .history=${history} .subject=${it}></wirelab-rule-table>`,
  population: (history, it) =>
    html`<wirelab-population .history=${history} .subject=${it}></wirelab-population>`,
  rewire: (history, it) =>
    html`<wirelab-rewire .history=${history} .subject=${it}></wirelab-rewire>`,
  pair: (history, it) => html`<wirelab-pair .history=${history} .subject=${it}></wirelab-pair>`,
};
