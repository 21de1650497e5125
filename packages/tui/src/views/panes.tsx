import { Box, Text } from "ink";
import type { ReactElement } from "react";
import type { Line } from "../text/line.js";

interface Props {
  lines: readonly Line[];
}

const NO_EDGES = { borderTop: false, borderBottom: false, borderLeft: false, borderRight: false };

/** Lines that already fit, a row each. Spans stand side by side: Ink measures them far faster than a mixed line. */
export function Lines({ lines }: Props): ReactElement {
  const rows = lines.map((line, row) => (
    <Box key={row} height={1} flexShrink={0}>
      {line.map(({ text, style }, at) => (
        <Text key={at} wrap="truncate" {...style}>
          {text}
        </Text>
      ))}
    </Box>
  ));
  return <Box flexDirection="column">{rows}</Box>;
}

/** Its rule and padding take two columns. */
export function Sidebar({ lines, isFocused }: Props & { isFocused: boolean }): ReactElement {
  const rule = isFocused ? { borderColor: "cyan" } : { borderDimColor: true };
  return (
    <Box borderStyle="single" {...NO_EDGES} borderLeft {...rule} paddingLeft={1}>
      <Lines lines={lines} />
    </Box>
  );
}

/** A dialog's frame, which takes two columns on each side and a row above and below. */
export function Panel({ lines, color }: Props & { color: string }): ReactElement {
  return (
    <Box borderStyle="round" borderColor={color} paddingX={1}>
      <Lines lines={lines} />
    </Box>
  );
}

/** The input, between two rules. */
export function InputBox({ lines }: Props): ReactElement {
  return (
    <Box borderStyle="single" {...NO_EDGES} borderTop borderBottom borderDimColor>
      <Lines lines={lines} />
    </Box>
  );
}
