// What the random walks share.

/** Does something with a control, and says what. */
export async function use(page, control, random) {
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const { tag, type, min, max, step, value, length, name } = await control.evaluate((it) => {
    const { localName: tag, type, min, max, step, value, length } = it;
    const name = (it.ariaLabel ?? it.labels?.[0]?.innerText ?? it.innerText).slice(0, 40);
    return { tag, type, min, max, step, value, length, name };
  });
  if (tag === "select") await control.selectOption({ index: Math.floor(random() * length) });
  else if (type === "range") {
    const [low, stride] = [Number(min), Number(step) || 1];
    const at = low + stride * Math.floor((random() * (max - low)) / stride);
    await control.fill(String(Number(at.toFixed(6))));
  } else if (["number", "text", "textarea"].includes(type)) {
    const numbers = [0, -1, 1, 3, 0.5, 1e30, "", value * 2 || 2, Math.round(value / 2) || 1];
    await control.fill(String(pick(type === "number" ? numbers : ["2, 4", "<b>=1", "", "{}"])));
    await control.press("Tab");
  } else if (tag === "canvas") {
    await control.scrollIntoViewIfNeeded();
    const { x, y, width, height } = await control.boundingBox();
    const somewhere = () => page.mouse.move(x + random() * width, y + random() * height);
    await somewhere();
    await page.mouse.down();
    await somewhere();
    await page.mouse.up();
  } else await control.click({ clickCount: pick([1, 1, 2]) });
  return `${tag} ${name}`;
}
