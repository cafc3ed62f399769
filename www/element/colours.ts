// Gives a figure the scheme that it asks for or that its page has, and sets it off from that page.
import { redrawAll } from "../views/redraw";
import { SCHEMES } from "../views/theme";
import { type View, adopt, whileConnected, windowOf } from "../views/window";
import { card, elementStyles } from "./styles";
import {
  FORCED,
  type Scheme,
  backdrop,
  isSameColour,
  pageScheme,
  readersScheme,
  watchSurroundings,
} from "./surroundings";

/** It swaps style sheets, since a framework that owns the element would undo an attribute. */
export class Colours {
  private painted?: string;
  private isCard = false;

  constructor(private readonly host: View & { scheme: string | null }) {
    whileConnected(host, (_, signal) => {
      watchSurroundings(host, signal, () => this.update());
      this.update();
    });
  }

  update(): void {
    const { host } = this;
    const view = windowOf(host);
    if (!host.isConnected) return;
    const isForced = view.matchMedia(FORCED).matches;
    const asked = host.scheme && /^(light|dark)$/.test(host.scheme) && (host.scheme as Scheme);
    const scheme = isForced ? readersScheme(host) : asked || pageScheme(host);
    const wear = () =>
      adopt(host, [...elementStyles, SCHEMES[scheme], ...(this.isCard ? [card] : [])]);
    wear();
    const paper = view.getComputedStyle(host).backgroundColor;
    // Text would otherwise touch the edge of its own background.
    this.isCard = !isForced && !isSameColour(paper, backdrop(host) ?? this.bareColour());
    wear();
    const painted = `${scheme} ${paper}`;
    if (this.painted && painted !== this.painted) redrawAll(view);
    this.painted = painted;
  }

  /** That of a page which paints no background. */
  private bareColour(): string {
    const probe = this.host.shadowRoot?.querySelector(".bare");
    return probe ? windowOf(probe).getComputedStyle(probe).color : "rgb(255, 255, 255)";
  }
}
