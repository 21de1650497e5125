export { findMemory, folderName as memoryFolderName, type Memory, notesIn as memoryNotes } from "./folder.js";
export { readIndex as readMemoryIndex } from "./read-index.js";
export { applySnapshot, type SnapshotStatus, type SyncedNote, snapshotStatus } from "./snapshots.js";
