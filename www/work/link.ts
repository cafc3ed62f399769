// Work as text for a URL: the format's number, a dot, and deflated JSON in base64url.
import { fromBase64, toBase64 } from "../runtime/base64";
import { invalid } from "../runtime/messages";
import type { Work } from "./work";

const FORMAT = 1;
/** Of the JSON. The largest sandbox, with every pixel a seed of every tag, is under it. */
const MOST_BYTES = 4 << 20;

/** The work may already be JSON. */
export async function toLink(work: Work | string): Promise<string> {
  const deflated = new Blob([typeof work === "string" ? work : JSON.stringify(work)])
    .stream()
    .pipeThrough(new CompressionStream("deflate"));
  const base64 = toBase64(new Uint8Array(await new Response(deflated).arrayBuffer()));
  return `${FORMAT}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** What it holds has yet to be checked. */
export async function fromLink(link: string): Promise<unknown> {
  const [, format, body = ""] = /^\s*(\d+)\.([\w-]*)/.exec(link) ?? [];
  if (Number(format) > FORMAT) {
    throw invalid(
      `state: has format ${format}, and this wirelab reads format ${FORMAT}; open it with a newer wirelab`,
    );
  }
  try {
    return JSON.parse(await inflate(body));
  } catch (cause) {
    if (cause instanceof RangeError) throw invalid("state: holds more than the limit of 4 MiB");
    throw invalid("state: is cut off or damaged; copy all of it again", cause);
  }
}

function inflate(body: string): Promise<string> {
  const reader = new Blob([fromBase64(body.replaceAll("-", "+").replaceAll("_", "/"))])
    .stream()
    .pipeThrough(new DecompressionStream("deflate"))
    .pipeThrough(new TextDecoderStream())
    .getReader();
  const readOn = async (text: string): Promise<string> => {
    const { done, value } = await reader.read();
    if (done) return text;
    if (text.length + value.length <= MOST_BYTES) return readOn(text + value);
    await reader.cancel();
    throw new RangeError();
  };
  return readOn("");
}
