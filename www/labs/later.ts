// The labs and panels that no first picture needs, and `run`. The bundler puts them in `wirelab-labs.js`.
import "./homework/panel";
export * as compare from "./compare/lab";
export * as shann from "./shann/lab";
export * as wiring from "./wiring/lab";
export { run } from "../runtime/run";
export { PARTS } from "./inside/parts";
