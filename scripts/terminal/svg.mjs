// Draws a terminal emulator's screen as SVG, cell for cell.
const CELL = { width: 8.4, height: 18 };
const MARGIN = 14;
const BACKGROUND = "#16181d";
const FOREGROUND = "#dcdfe4";
const PALETTE = ["#282c34", "#e06c75", "#98c379", "#e5c07b", "#61afef", "#c678dd", "#56b6c2", "#dcdfe4", "#7f848e"];
const FONTS = "ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace";
/** Fonts leave gaps in these, so they are drawn: each runs from the middle of its cell to the sides named. */
const RULES = { "─": "lr", "│": "tb", "╭": "rb", "╮": "lb", "╰": "rt", "╯": "lt", "└": "rt", "├": "tbr" };
const SIDES = {
  l: `h${-CELL.width / 2}`,
  r: `h${CELL.width / 2}`,
  t: `v${-CELL.height / 2}`,
  b: `v${CELL.height / 2}`,
};

export function svgOf(terminal, title) {
  const width = round(terminal.cols * CELL.width + 2 * MARGIN);
  const height = terminal.rows * CELL.height + 2 * MARGIN;
  const shapes = Array.from({ length: terminal.rows }, (_, row) =>
    runsOf(terminal.buffer.active.getLine(row), terminal.cols)
      .map((run) => shapeOf(run, row))
      .join(""),
  );
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" height="${height}" font-family="${FONTS}" font-size="14">`,
    `<title>${escaped(title)}</title>`,
    `<rect width="100%" height="100%" rx="8" fill="${BACKGROUND}"/>`,
    ...shapes.filter(Boolean),
    "</svg>\n",
  ].join("\n");
}

/** Words of one style, and stretches of one rule. Any other symbol stands alone, since its width varies by font. */
function runsOf(line, columns) {
  const runs = [];
  for (let column = 0; column < columns; column++) {
    const cell = line.getCell(column);
    const text = cell.getChars();
    const isInverse = cell.isInverse() !== 0;
    if (!text.trim() && !isInverse) continue;
    const color = cell.isFgDefault() ? FOREGROUND : (PALETTE[cell.getFgColor()] ?? FOREGROUND);
    const style = `${cell.isBold() ? ' font-weight="bold"' : ""}${cell.isDim() ? ' opacity=".6"' : ""}`;
    const last = runs.at(-1);
    const isNext =
      last?.color === color &&
      last.style === style &&
      last.isInverse === isInverse &&
      last.column + last.text.length === column;
    if (isNext && /^([!-~]+|─+)$/.test(last.text + text)) last.text += text;
    else runs.push({ column, text, color, style, isInverse });
  }
  return runs;
}

function shapeOf({ column, text, color, style, isInverse }, row) {
  const x = MARGIN + column * CELL.width;
  const y = MARGIN + row * CELL.height;
  const length = round(text.length * CELL.width);
  const sides = RULES[text[0]];
  if (!sides) {
    const stretch = text.length > 1 ? ` textLength="${length}"` : "";
    const ground = isInverse
      ? `<rect x="${round(x)}" y="${y}" width="${length}" height="${CELL.height}" fill="${color}"/>`
      : "";
    return `${ground}<text x="${round(x)}" y="${y + 14}" fill="${isInverse ? BACKGROUND : color}"${style}${stretch}>${escaped(text)}</text>`;
  }
  const middle = y + CELL.height / 2;
  const arms = [...sides].map((side) => `M${round(x + CELL.width / 2)} ${middle}${SIDES[side]}`).join("");
  return `<path d="${text.length > 1 ? `M${round(x)} ${middle}h${length}` : arms}" stroke="${color}"${style}/>`;
}

function round(value) {
  return Math.round(value * 10) / 10;
}

function escaped(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
}
