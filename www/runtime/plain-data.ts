// What a host's script hands over, as data that a worker can take.
import { invalid } from "./messages";
import { checkNesting } from "./nesting";

/** Such as "Object", "Map" or "File". Unlike `instanceof`, it also knows another window's. */
export const kindOf = (value: unknown) => Object.prototype.toString.call(value).slice(8, -1);

/** What a value is, to end a sentence that refuses it. */
export function named(value: unknown): string {
  if (typeof value === "string") return `the text ${JSON.stringify(value.slice(0, 80))}`;
  const kind = kindOf(value);
  if (/^(Number|Boolean|Null|Undefined)$/.test(kind)) return String(value);
  return `${/^[AEIO]/.test(kind) ? "an" : "a"} ${kind}`;
}

/**
 * A copy, since a proxy such as Vue's `reactive()` cannot be sent to a worker. It refuses what would
 * arrive as something else, as NaN would arrive as null.
 */
export function plainData<T>(name: string, value: T): T {
  checkNesting({ [name]: value });
  const copy = (inner: unknown, path: string[]): unknown => {
    const kind = kindOf(inner);
    const within = (key: string | number, item: unknown) => copy(item, [...path, String(key)]);
    if (kind === "Object") {
      const fields = Object.entries(inner as object);
      return Object.fromEntries(fields.map(([key, item]) => [key, within(key, item)]));
    }
    if (kind.endsWith("Array"))
      return Array.from(inner as unknown[], (item, index) => within(index, item));
    if (/^(String|Boolean|Null|Undefined|BigInt)$/.test(kind) || Number.isFinite(inner))
      return inner;
    const wanted = kind === "Number" ? "a finite number" : "plain data, as in JSON";
    const field = path.length > 0 ? `${name}: ${path.join(".")}` : name;
    throw invalid(`${field}: must be ${wanted}, not ${named(inner)}`);
  };
  return copy(value, []) as T;
}
