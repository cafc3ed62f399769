// The entry of `wirelab.js`. Loading it a second time changes nothing.
import "./element/wire-lab";
import { later } from "./labs/load-later";
import type { run as runAtOnce } from "./runtime/run";
import { checkedCall } from "./runtime/run-options";

declare global {
  var Wirelab: { run: typeof runAtOnce } | undefined;
}

/** No first picture needs what runs it, but its arguments are copied at the call. */
const run: typeof runAtOnce = async (...given) => {
  const copies = checkedCall(...given);
  return (await later()).run(...copies);
};

globalThis.Wirelab ??= { run };
