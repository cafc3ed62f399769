import { dot, line, plot, ruleX, ruleY, text } from "@observablehq/plot";
import { deliver } from "./deliver";

deliver({ plot, line, ruleX, ruleY, dot, text });
