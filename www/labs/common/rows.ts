// Boards that are held as rows of text.

export type Position = [row: number, column: number];

export const columnsOf = (rows: string[]): number => rows[0]?.length ?? 0;

export function positionOf(rows: string[], pixel: number): Position {
  return [Math.floor(pixel / columnsOf(rows)), pixel % columnsOf(rows)];
}

export function pixelAt(rows: string[], [row, column]: Position): number {
  return row * columnsOf(rows) + column;
}

export function symbolAt(rows: string[], pixel: number): string | undefined {
  const [row, column] = positionOf(rows, pixel);
  return rows[row]?.[column];
}

export function painted(rows: string[], pixels: number[], symbol: string): string[] {
  const result = [...rows];
  for (const [row, column] of pixels.map((pixel) => positionOf(rows, pixel))) {
    const text = result[row];
    if (text) result[row] = text.slice(0, column) + symbol + text.slice(column + 1);
  }
  return result;
}

export const shapeOf = (rows: string[]) => ({ rows: rows.length, columns: columnsOf(rows) });

/** The `#` nearest the middle. */
export function centralPixel(rows: string[]): number {
  const [middle, centre] = [(rows.length - 1) / 2, (columnsOf(rows) - 1) / 2];
  const gaps = rows.map((text, row) => {
    const [before, after] = [text.lastIndexOf("#", centre), text.indexOf("#", centre)];
    const column = after < 0 || (before >= 0 && centre - before <= after - centre) ? before : after;
    const gap = column < 0 ? Infinity : Math.hypot(row - middle, column - centre);
    return { gap, pixel: pixelAt(rows, [row, Math.max(0, column)]) };
  });
  return gaps.reduce((best, next) => (next.gap < best.gap ? next : best)).pixel;
}
