// The viewer's entry. The first picture waits for it, so it has nothing that it is never asked for.
import { expose } from "comlink";
import { viewing } from "./viewing";

expose(viewing);
