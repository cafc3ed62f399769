// Counts the downloads and the questions to workers that are under way.
let pending = 0;

export const isPending = () => pending > 0;

export function whilePending<T>(work: Promise<T>): Promise<T> {
  pending++;
  return work.finally(() => pending--);
}
