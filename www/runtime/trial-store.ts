import { type UseStore, createStore, del, delMany, get, keys, set } from "idb-keyval";

export const findingKey = (job: string) => `finding ${job}`;
export const modelKey = (trial: string) => `model ${trial}`;

/** Where a study's findings and checkpoints wait. What storage refuses is held until the page closes. */
export class TrialStore {
  /** Whether storage has refused anything. */
  refused = false;
  private readonly held = new Map<string, unknown>();
  private readonly used = new Set<string>();
  private readonly table?: UseStore;

  /** Without a database, nothing outlives the page. */
  constructor(database?: string) {
    if (database) this.table = createStore(database, "trials");
  }

  async get<T>(key: string): Promise<T | undefined> {
    this.used.add(key);
    return (this.held.get(key) as T | undefined) ?? this.attempt((table) => get<T>(key, table));
  }

  async set(key: string, value: unknown): Promise<void> {
    this.used.add(key);
    this.held.set(key, value);
    const stored = await this.attempt((table) => set(key, value, table).then(() => true));
    if (stored && this.held.get(key) === value) this.held.delete(key);
  }

  async delete(key: string): Promise<void> {
    this.held.delete(key);
    await this.attempt((table) => del(key, table));
  }

  /** Only what was asked of this object, since other pages may share the database. */
  async deleteUsed(): Promise<void> {
    await Promise.all([...this.used].map((key) => this.delete(key)));
  }

  /** Version 0.1 also kept its studies' settings in this table, and they stay. */
  async clear(): Promise<void> {
    this.held.clear();
    await this.attempt(async (table) => {
      const trials = (await keys<string>(table)).filter((key) => !key.startsWith("last "));
      await delMany(trials, table);
    });
  }

  private async attempt<T>(use: (table: UseStore) => Promise<T>): Promise<T | undefined> {
    try {
      return this.table && (await use(this.table));
    } catch {
      this.refused = true;
      return undefined;
    }
  }
}
