// Vite leaves the text of css`…` as it is written, and the first picture has no bytes to spare.

const tightened = (text) =>
  text
    .replace(/\/\*.*?\*\//gs, "")
    .replace(/\s*\n\s*/g, " ")
    .replace(/(?<=[{};]) | (?=[{}])/g, (space, at, all) => (isInsertion(all, at) ? space : ""))
    .replace(/(?<=[{;][\w-]+:) /g, "");

/** The space after `${…}` may part two values. */
const isInsertion = (text, at) => /\$\{[^{}]*\}$/.test(text.slice(0, at));

/** A Vite plugin that drops comments and needless spaces from the page's styles. */
export const tightCss = {
  name: "tight-css",
  enforce: "pre",
  transform: (code, file) =>
    /\/www\/.*\.ts$/.test(file) ? code.replace(/(?<=\bcss`)[^`]*(?=`)/g, tightened) : null,
};
