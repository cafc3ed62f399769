// Images, and maps of importance, as pictures.
import type { Picture } from "../../views/picture";

/** `white` is the value of a fully lit pixel. */
export function greyPicture(
  values: ArrayLike<number>,
  rows: number,
  columns: number,
  white = 255,
): Picture {
  const cell = (pixel: number) => (values[pixel] ?? 0) / white;
  return {
    rows,
    columns,
    seamless: true,
    cell: (pixel) => (cell(pixel) > 0.01 ? { tone: "ink", strength: cell(pixel) } : undefined),
  };
}

/** Each map is scaled to its own largest difference. */
export function differencePicture(differences: number[], rows: number, columns: number): Picture {
  const largest = differences.reduce(
    (most, difference) => Math.max(most, Math.abs(difference)),
    1e-12,
  );
  const cell = (pixel: number) => {
    const difference = differences[pixel] ?? 0;
    return {
      tone: difference > 0 ? "shallow" : "hierarchical",
      strength: Math.abs(difference) / largest,
    } as const;
  };
  return { rows, columns, seamless: true, cell };
}
