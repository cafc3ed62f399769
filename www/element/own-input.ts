// What a control uses must not also turn a host's slides. The rest goes on to the host, so that a
// presenter's clicker still works after a click on the figure.

const KEYS_USED: [selector: string, keys: RegExp][] = [
  ["button, a, summary", /^(Enter| )$/],
  ["canvas", /^(Arrow|Enter| )/],
  ["input[type=range]", /^(Arrow|Home|End)/],
  ["input, select, textarea, dialog", /^(?!Page)/],
];

function target(event: Event): Element | undefined {
  // In another window, `instanceof` would miss some.
  return event.composedPath().find((node): node is Element => "matches" in node);
}

export function keepInput(root: ShadowRoot): void {
  for (const type of ["keydown", "keypress"]) {
    root.addEventListener(type, (event) => {
      const [, keys] = KEYS_USED.find(([selector]) => target(event)?.matches(selector)) ?? [];
      if (keys?.test((event as KeyboardEvent).key)) event.stopPropagation();
    });
  }
  // A drag is not a swipe.
  for (const type of ["pointerdown", "pointermove", "touchstart", "touchmove"]) {
    const keep = (event: Event) => {
      if (target(event)?.matches("canvas.editable, input")) event.stopPropagation();
    };
    root.addEventListener(type, keep, { passive: true });
  }
}
