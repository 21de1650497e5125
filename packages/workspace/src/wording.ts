export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function shownSize(bytes: number): string {
  const units = [
    [2 ** 30, "GB"],
    [2 ** 20, "MB"],
    [2 ** 10, "KB"],
  ] as const;
  const unit = units.find(([size]) => bytes >= size);
  return unit ? `${Number((bytes / unit[0]).toFixed(2))} ${unit[1]}` : counted(bytes, "byte");
}
