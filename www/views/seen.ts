import { type View, disconnectOn, whileConnected } from "./window";

/** The site's own element, whose reader scrolls to what is wanted. */
export const scrolledTo = Symbol.for("wirelab.scrolledTo");

/** Whether it is inside an element that has that mark. */
function waitsForSight(element: Element | undefined): boolean {
  if (!element) return false;
  return scrolledTo in element || waitsForSight((element.getRootNode() as ShadowRoot).host);
}

/**
 * Resolves once the element has come near the screen. In a host's page it also resolves soon after
 * the first picture: that page may be printed at any moment, and a printer waits for nothing.
 */
export function whenSeen(host: View): Promise<void> {
  return new Promise((resolve) => {
    let isSeen = false;
    whileConnected(host, (view, signal) => {
      if (isSeen) return;
      const see = () => {
        if (signal.aborted) return;
        isSeen = true;
        observer.disconnect();
        resolve();
      };
      const observer = new view.IntersectionObserver(
        (entries) => entries.some(({ isIntersecting }) => isIntersecting) && see(),
        { rootMargin: "300px" },
      );
      observer.observe(host);
      disconnectOn(signal, observer);
      if (!waitsForSight(host)) void afterFirstPicture().then(see);
    });
  });
}

let onFirstPicture: (() => void) | undefined;
const firstPicture = new Promise<void>((resolve) => (onFirstPicture = resolve));

export const notePicture = () => onFirstPicture?.();

/** For downloads that should not compete with the first board, on a page that may have none. */
export const afterFirstPicture = () =>
  Promise.race([firstPicture, new Promise((resolve) => setTimeout(resolve, 1000))]);

/** For what only this element needs, and the first board does not. */
export const whenWanted = (host: View) => Promise.all([whenSeen(host), afterFirstPicture()]);
