import { deliver } from "./deliver";

deliver<"candle">(WASM_MODULE);
