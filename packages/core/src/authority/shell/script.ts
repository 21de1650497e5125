import { type AndOr, type Command, forEachChild, parse, type Redirect, type SyntaxNode, type Word } from "unbash";
import { mentions, uses } from "./behaviour.js";
import { type Findings, noteAct, noteCommand, noteFiles, noteUnknown, type Setting } from "./commands.js";
import { evaluatesText, LOADED_SUBSCRIPT } from "./evaluation.js";
import { either, type Folders } from "./folders.js";
import { HARMLESS_VARIABLE } from "./known-programs.js";
import { isFedByListing } from "./listings.js";
import { fillingIn } from "./loops.js";
import { type Argument, expandWord, plainArgument } from "./words.js";

/** A setting, and the text that its nodes point into. */
interface Place extends Setting {
  source: string;
}

/** Every command and file of a shell line, from a real parse. What cannot be read comes out as an unknown command. */
export function readLine(line: string, cwd: string, home: string): Findings {
  const findings: Findings = { acts: [], files: [] };
  const setting = { findings, home, folders: [cwd], prefix: { text: "", matters: false }, depth: 0, readScript };
  try {
    readScript(line, setting);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    // Nested past the stack's depth.
    noteUnknown(line, setting);
  }
  return findings;
}

function readScript(source: string, setting: Setting): Folders {
  if (source.includes("\0")) noteUnknown(source, setting);
  return visit(parse(source), { ...setting, source });
}

/** Gives the folders in which the shell may be afterwards. */
function visit(node: SyntaxNode, place: Place): Folders {
  if (evaluatesText(node)) noteAct([plainArgument(textOf(node, place))], "write", place);
  switch (node.type) {
    case "Script":
      if (node.errors?.length) noteUnknown(node.source ?? textOf(node, place), place);
      return visitChildren(node, { ...place, source: node.source ?? place.source });
    case "Command":
      return either(place.folders, visitCommand(node, place));
    case "AndOr":
      return visitChain(node, place);
    case "Pipeline":
      return node.commands.reduce((folders, stage, index) => {
        const fed = stage.type === "Command" && isFedByListing(stage, node.commands.slice(0, index));
        return fed ? visitCommand(stage, { ...place, folders }, true) : visit(stage, { ...place, folders });
      }, place.folders);
    case "Redirect":
      noteRedirect(node, place);
      return visitChildren(node, place);
    case "Redirected":
      for (const redirect of node.redirects) visit(redirect, place);
      return visit(node.command, place);
    case "SingleQuoted":
      return LOADED_SUBSCRIPT.test(node.value) ? noteUnknown(node.text, place) : place.folders;
    case "CommandExpansion":
    case "ProcessSubstitution":
    case "ArithmeticCommandExpansion":
      if (node.script) visit(node.script, place);
      else noteUnknown(node.text, place);
      return place.folders;
    case "Subshell":
      visitChildren(node, place);
      return place.folders;
    case "For":
    case "Select":
      noteVariable(node.name.value, `for ${node.name.text}`, node.wordlist ?? [], place);
      return fillingIn(node.name.value, expand(node.wordlist ?? [], place), place, (findings) =>
        visitRepeated(node, { ...place, findings }),
      );
    case "While":
    case "ArithmeticFor":
      return visitRepeated(node, place);
    case "Function":
    case "Coproc":
      // A function can take the name of a trusted program, and be called from any folder.
      noteAct([plainArgument(`${node.type.toLowerCase()} ${node.name?.text ?? ""}`)], "write", place);
      return visitAnywhere(node, place);
    default:
      return visitChildren(node, place);
  }
}

function visitChildren(node: SyntaxNode, place: Place): Folders {
  let { folders } = place;
  forEachChild(node, (child) => {
    folders = visit(child, folders === place.folders ? place : { ...place, folders });
  });
  return folders;
}

/** After `cd x &&` the shell is in `x` and nowhere else. */
function visitChain({ commands, operators }: AndOr, place: Place): Folders {
  let anywhere = place.folders;
  let onSuccess = place.folders;
  for (const [index, command] of commands.entries()) {
    const afterFailure = operators[index - 1] === "||";
    const here = { ...place, folders: afterFailure ? anywhere : onSuccess };
    const after = command.type === "Command" ? visitCommand(command, here) : visit(command, here);
    onSuccess = afterFailure ? either(onSuccess, after) : after;
    anywhere = either(anywhere, after);
  }
  return anywhere;
}

/** A loop that changes folder starts its next round somewhere else. */
function visitRepeated(node: SyntaxNode, place: Place): Folders {
  const after = visitChildren(node, place);
  const stayed = after.every((folder) => place.folders.includes(folder));
  return stayed || place.folders.includes(undefined)
    ? after
    : visitChildren(node, { ...place, folders: either(after, [undefined]) });
}

function visitAnywhere(node: SyntaxNode, place: Place): Folders {
  const anywhere = either(place.folders, [undefined]);
  const after = visitChildren(node, { ...place, folders: anywhere });
  return after.length === anywhere.length ? place.folders : after;
}

function visitCommand(node: Command, place: Place, readsListing = false): Folders {
  visitChildren(node, place);
  const assignments = node.prefix.filter((part) => part.type === "Assignment");
  for (const { name, text, value } of assignments) {
    const words = value.type === "Word" ? [value] : value.elements;
    if (node.name) noteFiles(mentions(expand(words, place)), place);
    else noteVariable(name, text, words, place);
  }
  if (!node.name) return place.folders;

  const words = [node.name, ...node.args].flatMap((word) =>
    word.type === "Word" ? expandWord(word, place.home) : [plainArgument(word.text)],
  );
  const prefix = {
    text: place.prefix.text + assignments.map(({ text }) => `${text} `).join(""),
    matters: place.prefix.matters || assignments.some(({ name }) => !HARMLESS_VARIABLE.test(name)),
  };
  return noteCommand(words, { ...place, prefix, readsListing });
}

function noteVariable(name: string, text: string, values: readonly Word[], place: Place): void {
  noteAct([plainArgument(text)], HARMLESS_VARIABLE.test(name) ? "none" : "write", place);
  noteFiles(mentions(expand(values, place)), place);
}

function noteRedirect({ operator, target }: Redirect, place: Place): void {
  if (!target || (operator.endsWith("&") && /^(\d+-?|-)$/.test(target.value))) return;
  const words = expandWord(target, place.home);
  if (words.some(({ value }) => /^\/dev\/(tcp|udp)\//.test(value))) noteUnknown(target.text, place);
  if (operator.includes("<")) noteFiles(uses("read", "argument", words), place);
  if (operator.includes(">")) noteFiles(uses("write", "output", words), place);
}

function expand(words: readonly Word[], { home }: Place): Argument[] {
  return words.flatMap((word) => expandWord(word, home));
}

function textOf({ pos, end }: SyntaxNode, { source }: Place): string {
  return source.slice(pos, end);
}
