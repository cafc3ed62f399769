// Whether new work opens as an article or as a dashboard: as the reader last chose.

const KEY = "wirelab-dashboard";

/** Storage may be blocked, and the choice then holds only for the work that it was made in. */
function stored(use: (storage: Storage) => unknown): unknown {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

export const prefersArticles = () => !stored((storage) => storage.getItem(KEY));

export function preferArticles(prefers: boolean): void {
  stored((storage) => (prefers ? storage.removeItem(KEY) : storage.setItem(KEY, "1")));
}
