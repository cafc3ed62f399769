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
    const text = result[row] ?? "";
    result[row] = text.slice(0, column) + symbol + text.slice(column + 1);
  }
  return result;
}

export const shapeOf = (rows: string[]) => ({ rows: rows.length, columns: columnsOf(rows) });
