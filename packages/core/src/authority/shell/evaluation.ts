import type { SyntaxNode } from "unbash";

const NUMBER = /^\s*-?\d+\s*$/;
const EVALUATING_TEST = /^-(eq|ne|lt|le|gt|ge|v|R)$/;

/** Text that runs a command when the shell does arithmetic on it: `a[$(command)]`. */
export const LOADED_SUBSCRIPT = /\w\[[^\]\s]{0,40}(\$\(|`)/;

/** Whether the shell takes a variable's value for code here, or sets one on the way. No such line is plainly read-only. */
export function evaluatesText(node: SyntaxNode): boolean {
  switch (node.type) {
    case "ArithmeticWord":
      return !NUMBER.test(node.value);
    case "ArithmeticCommandExpansion":
      return true;
    case "TestUnary":
      return EVALUATING_TEST.test(node.operator);
    case "TestBinary":
      return EVALUATING_TEST.test(node.operator) && !(NUMBER.test(node.left.value) && NUMBER.test(node.right.value));
    case "ParameterExpansion":
      return node.prefix === "!" || (node.index !== undefined && !/^([@*]|\d+)$/.test(node.index.value));
    case "Slice":
      return ![node.offset, node.length].every((word) => !word || NUMBER.test(word.value));
    case "Default":
      return node.operator.endsWith("=");
    case "Assignment":
      return node.index !== undefined || node.value.type === "ArrayValue";
    case "FileDescriptorVariable":
    case "Transform":
    case "Unknown":
      return true;
    default:
      return false;
  }
}
