import { printable } from "@covey/contracts";

/** Text that is already HTML. Only `html` makes it, so whatever else goes into a page is escaped. */
class Markup {
  constructor(readonly source: string) {}
}

export type Html = Markup;
type Content = Html | string | number | false | undefined | readonly Content[];

/** A template whose values are escaped, and so are safe as text and inside double-quoted attributes. */
export function html(literals: TemplateStringsArray, ...values: Content[]): Html {
  return new Markup(literals.map((literal, index) => literal + render(values[index])).join(""));
}

function render(content: Content): string {
  if (content === undefined || content === false) return "";
  if (content instanceof Markup) return content.source;
  if (typeof content === "object") return content.map(render).join("");
  return printable(String(content)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
