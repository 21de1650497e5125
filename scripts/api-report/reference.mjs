// Turns a package's declarations into its page: each name, what its doc comment says, and its declaration.
import { join } from "node:path";
import { declarationsOf } from "../pack/declarations.mjs";
import { argumentsOf, PlainTypes, zodKind } from "./plain-types.mjs";
import { commentOf, statementsOf } from "./syntax.mjs";

const GROUPS = {
  FunctionDeclaration: "Functions",
  TSDeclareFunction: "Functions",
  ClassDeclaration: "Classes",
  TSInterfaceDeclaration: "Interfaces",
  TSTypeAliasDeclaration: "Types",
  VariableDeclaration: "Values",
};
const UNEXPORTED = "Types that the exports refer to";

/** Sorted by name, and with no names of source files, so that moving code does not change it. */
export async function referenceOf(workspace) {
  const text = (await declarationsOf(workspace)).replace(/^\/\/#(end)?region.*$/gm, "").replace(/\bz\$\d+\./g, "z.");
  const statements = statementsOf(text, { dts: true });
  const exported = exportsOf(statements);
  const items = itemsOf(statements, text, new PlainTypes(text, join(workspace.folder, "src")), exported);
  const groups = [...new Set(Object.values(GROUPS)), UNEXPORTED]
    .map((title) => ({ title, items: items.filter(({ group }) => group === title) }))
    .filter((group) => group.items.length > 0);
  const { name, description } = workspace.manifest;
  const anchors = new Map();
  const link = (item) => {
    const anchor = item.name.toLowerCase().replace(/\W/g, "");
    anchors.set(anchor, (anchors.get(anchor) ?? -1) + 1);
    return `[${item.name}](#${anchor}${anchors.get(anchor) ? `-${anchors.get(anchor)}` : ""})`;
  };
  const paragraphs = [
    `# ${name}`,
    `${description}. \`npm run api:update\` writes this page from the source and its doc comments.`,
    ...passedOn(statements, exported),
    ...groups.flatMap(({ title, items }) =>
      title === UNEXPORTED ? [] : `**${title}:** ${items.map(link).join(", ")}`,
    ),
    ...groups.flatMap(({ title, items }) => [`## ${title}`, ...items.flatMap(sectionOf)]),
  ];
  return `${paragraphs.join("\n\n")}\n`;
}

function sectionOf({ name, comment, code }) {
  const prose = comment?.replace("@deprecated", "**Deprecated.**");
  return [`### ${name}`, ...(prose ? [prose] : []), `\`\`\`ts\n${code}\n\`\`\``];
}

/** Each export's name, by its local one. */
function exportsOf(statements) {
  const lists = statements.filter(({ type }) => type === "ExportNamedDeclaration");
  return new Map(
    lists.flatMap(({ declaration, specifiers }) =>
      declaration
        ? [[nameOf(declaration), nameOf(declaration)]]
        : specifiers.map((each) => [each.local.name, each.exported.name]),
    ),
  );
}

function nameOf(node) {
  return (node.declarations?.[0] ?? node).id.name;
}

function passedOn(statements, exported) {
  const page = (name) => (name.startsWith("@covey/") ? `[\`${name}\`](${name.slice(7)}.md)` : `\`${name}\``);
  return statements.flatMap(({ type, source, specifiers }) => {
    if (type === "ExportAllDeclaration") return `It has all the exports of ${page(source.value)}.`;
    const names = source ? specifiers.flatMap(({ local }) => exported.get(local.name) ?? []) : [];
    return names.length > 0 ? `From ${page(source.value)}: \`${names.sort().join("`, `")}\`.` : [];
  });
}

function itemsOf(statements, text, plain, exported) {
  const declared = statements
    .map((statement) => ({ node: statement.declaration ?? statement, comment: commentOf(statement) }))
    .filter(({ node }) => GROUPS[node.type]);
  const schemas = new Map();
  for (const { node, comment } of declared) {
    const type = node.declarations?.[0].id.typeAnnotation?.typeAnnotation;
    if (zodKind(type)) schemas.set(nameOf(node), { type, comment });
  }
  /** The schema of a `type T = z.infer<typeof schema>`. */
  const schemaOf = ({ typeAnnotation: type }) => type && schemas.get(argumentsOf(type)[0]?.exprName?.name);
  const isInferred = (node) =>
    schemaOf(node) && /^(infer|input|output)$/.test(node.typeAnnotation.typeName?.right?.name);
  const aliases = declared.map(({ node }) => node).filter(isInferred);
  for (const node of aliases) plain.name(schemaOf(node).type, nameOf(node));

  const items = new Map();
  for (const { node, comment } of declared) {
    const own = nameOf(node);
    const name = exported.get(own) ?? own;
    const item = { name, comment, group: exported.has(own) ? GROUPS[node.type] : UNEXPORTED };
    item.code = text.slice(node.start, node.end).replace(/^declare /, "");
    if (isInferred(node)) {
      const isInput = node.typeAnnotation.typeName.right.name === "input";
      item.code = `type ${name} = ${plain.write(schemaOf(node).type, { own, isInput })};`;
      item.comment ??= schemaOf(node).comment;
    } else if (schemas.has(own) && node.declarations) {
      if (!exported.has(own) && aliases.some((alias) => schemaOf(alias) === schemas.get(own))) continue;
      item.code = `const ${name}: z.ZodType<${plain.write(schemas.get(own).type)}>;`;
    } else if (node.declarations) item.code = withPlainSchemas(item.code, node, plain);
    item.code = item.code.replace(/ +$/gm, "").replace(/\n\n+/g, "\n");
    // Overloads share a section.
    const earlier = items.get(`${item.group} ${name}`);
    items.set(`${item.group} ${name}`, earlier ? { ...earlier, code: `${earlier.code}\n${item.code}` } : item);
  }
  return [...items.values()].sort((a, b) => (a.name.toLowerCase() < b.name.toLowerCase() ? -1 : 1));
}

/** For a value that is a table of schemas. */
function withPlainSchemas(code, node, plain) {
  const members = node.declarations[0].id.typeAnnotation?.typeAnnotation.members ?? [];
  const types = members.map((member) => member.typeAnnotation?.typeAnnotation).filter(zodKind);
  const offset = node.end - code.length;
  return types.reduceRight((result, type) => {
    const written = `z.ZodType<${plain.write(type)}>`.replaceAll("\n", "\n  ");
    return result.slice(0, type.start - offset) + written + result.slice(type.end - offset);
  }, code);
}
