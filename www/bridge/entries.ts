// Dropped and picked files and folders, behind one lazy interface. The page decides what to read.

export interface Entry {
  name: string;
  isFolder: boolean;
  children(): Promise<Entry[]>;
  /** Nothing if the file is larger than `limit`. */
  bytes(limit: number): Promise<Uint8Array | undefined>;
}

function file(name: string, open: () => Promise<File>): Entry {
  const bytes = async (limit: number): Promise<Uint8Array | undefined> => {
    const opened = await open();
    return opened.size > limit ? undefined : new Uint8Array(await opened.arrayBuffer());
  };
  return { name, isFolder: false, children: async () => [], bytes };
}

function folder(name: string, children: () => Promise<Entry[]>): Entry {
  return { name, isFolder: true, children, bytes: async () => undefined };
}

function fromDisk(entry: FileSystemEntry): Entry {
  if (entry.isFile)
    return file(entry.name, () => new Promise((...ends) => (entry as FileSystemFileEntry).file(...ends)));
  return folder(entry.name, async () => {
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const children: Entry[] = [];
    for (;;) {
      const batch = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
      if (batch.length === 0) return children;
      children.push(...batch.map(fromDisk));
    }
  });
}

/** Must be called during the drop event. */
export function droppedEntries(transfer: DataTransfer): Entry[] {
  return [...transfer.items].flatMap((item) => {
    const entry = item.webkitGetAsEntry();
    const dropped = item.getAsFile();
    if (entry?.isDirectory) return [fromDisk(entry)];
    return dropped ? [file(dropped.name, async () => dropped)] : [];
  });
}

export function pickedEntries(input: HTMLInputElement): Entry[] {
  const files = [...(input.files ?? [])];
  // So that picking the same file again is a change.
  input.value = "";
  return atDepth(files, 0);
}

function atDepth(files: File[], depth: number): Entry[] {
  const entries: Entry[] = [];
  const folders = new Map<string, File[]>();
  for (const picked of files) {
    const [name, below] = picked.webkitRelativePath.split("/").slice(depth);
    if (name === undefined || below === undefined) entries.push(file(picked.name, async () => picked));
    else if (folders.has(name)) folders.get(name)?.push(picked);
    else folders.set(name, [picked]);
  }
  for (const [name, inside] of folders) entries.push(folder(name, async () => atDepth(inside, depth + 1)));
  return entries;
}
