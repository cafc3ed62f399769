import { areaY, dot, line, plot, ruleX, ruleY, text } from "@observablehq/plot";
import { deliver } from "./deliver";

deliver({ plot, areaY, line, ruleX, ruleY, dot, text });
