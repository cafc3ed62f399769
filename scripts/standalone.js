// wirelab-standalone.js, for a host that carries along only the script that its page names.

/** MNIST would double its size, and the others serve only the site's own pages. */
const LEFT_OUT = /^wirelab-(mnist-\d+|device|check|embed|prose|work|results|notices)\.js$/;

const HEAD = `/*! wirelab, under the MIT licence. The licences of all that it bundles are at the end. */`;

/** A notebook holds a copy for each lab that it shows, so that one also lacks what is large. */
export const LEFT_OUT_OF_NOTEBOOKS =
  /^wirelab-(candle|gallery-(?!decision).*|run-(example-(?!ranges).*|shann|masked-(paper|untied)|reach))\.js$/;

/** `scripts` has each file's code by its name. */
export function standaloneScript(scripts, licences, alsoLeftOut) {
  const parts = Object.keys(scripts).filter(
    (name) => /^wirelab-/.test(name) && !LEFT_OUT.test(name) && !alsoLeftOut?.test(name),
  );
  // wirelab.js comes last, since it starts the figures.
  const code = [...parts, "wirelab.js"].map((name) => scripts[name]).join("\n");
  const whole = `${HEAD}\n${code}\n/*!\n${licences.replaceAll("*/", "* /")}*/\n`;
  // A host may paste it into a script element, which these would end, or keep from ending.
  return whole.replace(/<(?=\/script|!--)/gi, "\\x3C");
}
