// The licences of all that dist/ bundles. Vite lists the npm packages that it put in each script,
// and cargo-bundle-licenses the crates.
import { readFile } from "node:fs/promises";

const HEAD = `Third-party notices

wirelab is under the MIT licence. Its scripts also hold the following work by others.

MNIST is by Yann LeCun, Corinna Cortes and Christopher J. C. Burges, under the Creative Commons
Attribution-Share Alike 3.0 licence (https://creativecommons.org/licenses/by-sa/3.0/).

Rust's standard library is by the Rust Project Developers, under the MIT or Apache 2.0 licence
(https://github.com/rust-lang/rust/blob/master/COPYRIGHT).`;

async function crates() {
  const linked = (await readFile(".build/linked-crates.txt", "utf8")).split("\n");
  const isLinked = ({ package_name, package_version }) =>
    linked.includes(`${package_name} v${package_version}`);
  const { third_party_libraries } = JSON.parse(await readFile(".build/crate-licences.json"));
  return third_party_libraries.filter(isLinked).flatMap((crate) =>
    crate.licenses.map(({ license, text }) => ({
      name: `${crate.package_name} ${crate.package_version} (Rust crate, ${license})`,
      text:
        text === "NOT FOUND" ? `It ships no text of this licence; see ${crate.repository}` : text,
    })),
  );
}

/** `packages` are as Vite's `build.license` gives them. Each text stands once, under all who use it. */
export async function notices(packages) {
  const fromNpm = packages.map(({ name, version, identifier, text }) => ({
    name: `${name} ${version} (npm package, ${identifier})`,
    text: text ?? "It ships no text of this licence.",
  }));
  const byText = new Map();
  for (const { name, text } of [...fromNpm, ...(await crates())]) {
    const words = text.replace(/\s+/g, " ").trim();
    if (!byText.has(words)) byText.set(words, { names: new Set(), text });
    byText.get(words).names.add(name);
  }
  const sections = [...byText.values()].map(
    ({ names, text }) => `${[...names].sort().join("\n")}\n\n${text.trim()}`,
  );
  return `${[HEAD, ...sections].join(`\n\n${"=".repeat(80)}\n\n`)}\n`;
}
