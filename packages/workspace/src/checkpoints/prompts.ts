const REREAD = "Read a file again before you rely on it or edit it.";

export function undoNotice(files: string, child: string | undefined, landings: readonly string[]): string {
  const whose = child ? `what the agent ${child} and those below it changed` : "earlier changes of this session";
  const ready = landings.length > 0 ? ` The work of ${landings.join(", ")} is no longer landed.` : "";
  return `The user undid ${whose}.${ready} Do not make those changes again unless asked. ${REREAD}${files}`;
}

export function redoNotice(files: string, landings: readonly string[]): string {
  const landed = landings.length > 0 ? ` The work of ${landings.join(", ")} is landed again.` : "";
  return `The user brought back changes that they had undone.${landed} ${REREAD}${files}`;
}

export function rewindNotice(files: string): string {
  return `The user rewound this conversation, but not the files: they keep the changes of the part that you no longer see. ${REREAD}${files}`;
}

export function changedFiles(names: readonly string[], others: number): string {
  const lines = [...names, ...(others > 0 ? [`and ${others} more`] : [])];
  return lines.length > 0 ? `\nFiles that changed:\n${lines.join("\n")}` : "";
}

export function restatedFiles(names: readonly string[]): string {
  return `All files that you have changed so far, by commands too: ${names.join(", ")}`;
}
