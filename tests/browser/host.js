// A lecturer's web server: another origin than the site's, which knows nothing of wirelab.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { after } from "node:test";
import { site } from "./support.js";

const pages = new Map();

/** It also has a copy of `dist/` in a subfolder, with no types but for HTML and CSS, and no CORS. */
const server = createServer(async (request, response) => {
  const [url] = request.url.split("?");
  const [, file] = /^\/course\/week-3\/([\w./-]+)$/.exec(url) ?? [];
  const { body, headers } = pages.get(url) ?? {
    body: await readFile(`dist/${file}`).catch(() => ""),
  };
  const type = { html: "text/html", css: "text/css" }[url.split(".").at(-1)];
  response.writeHead(200, { "content-type": type ?? "application/octet-stream", ...headers });
  response.end(body);
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
after(() => server.close().closeAllConnections());

const { port } = server.address();
export const subfolder = `http://127.0.0.1:${port}/course/week-3/`;
export const script = `<script src="${site}wirelab.js"></script>`;

/** Serves a page, and gives its address. */
export function hosted(body, headers) {
  const path = `/page-${pages.size}.html`;
  pages.set(path, { body: `<!doctype html>${body}`, headers });
  return `http://localhost:${port}${path}`;
}
