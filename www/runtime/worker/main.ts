// A worker's entry. The bundler puts wasm-bindgen's glue, which defines `wasm_bindgen`, before it.
import { expose } from "comlink";
import * as files from "./files";
import * as gpu from "./gpu";
import * as homework from "./homework";
import * as images from "./images";
import * as inside from "./inside";
import * as runs from "./runs";
import * as studies from "./studies";
import { viewing } from "./viewing";

const api = {
  ...viewing,
  ...files,
  ...gpu,
  ...homework,
  ...images,
  ...inside,
  ...runs,
  ...studies,
};

export type WorkerApi = typeof api;

expose(api);
