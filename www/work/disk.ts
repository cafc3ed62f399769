// Files, to and from the reader's disk.

export function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const isShown = (path: string) => !path.includes("/.");

/** Only the window that was clicked in may ask, and `near` is an element in it. */
export function pickFiles(
  near: Element,
  use: (files: File[]) => void,
  { folder = false } = {},
): void {
  const picker = near.ownerDocument.createElement("input");
  Object.assign(picker, { type: "file", multiple: true, webkitdirectory: folder });
  picker.onchange = () =>
    use([...(picker.files ?? [])].filter((file) => isShown(file.webkitRelativePath)));
  picker.click();
}

/** A file from a dropped folder is named by its path. */
export async function droppedFiles({ items, files }: DataTransfer): Promise<File[]> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some(({ isDirectory }) => isDirectory)) return [...files];
  return (await Promise.all(entries.map(filesIn))).flat();
}

async function filesIn(entry: FileSystemEntry): Promise<File[]> {
  if (!isShown(entry.fullPath)) return [];
  if (entry.isFile) {
    const file = await new Promise<File>((...ends) => (entry as FileSystemFileEntry).file(...ends));
    return [new File([file], entry.fullPath.slice(1))];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: File[][] = [];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (some.length === 0) return found.flat();
    found.push(...(await Promise.all(some.map(filesIn))));
  }
}
