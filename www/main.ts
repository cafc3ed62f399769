// The entry of `wirelab.js`. Loading it a second time changes nothing.
import "./element/wire-lab";
import { run } from "./runtime/run";

declare global {
  var Wirelab: { run: typeof run } | undefined;
}

globalThis.Wirelab ??= { run };
