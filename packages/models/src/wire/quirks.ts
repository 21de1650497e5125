/**
 * Where a server may depart from its protocol, and the words of the refusal that shows it. None of these changes what
 * was asked for, so the request is rewritten and sent again without a warning.
 */
const SIGNS = {
  /** OpenAI gives summaries of reasoning only to verified organisations, and gateways lag behind the APIs. */
  noSummaries: /reasoning\.summary|reasoning summaries|thinking\.(?:\w+\.)?display|include_?thoughts/i,
  noBreakpoints: /prompt_cache_(?:breakpoint|key)/,
  noStreamOptions: /stream_options/,
  /** A deployment's name need not show that it is of a reasoning model. */
  completionTokens: /use ['"`]?max_completion_tokens/i,
  shortCallIds:
    /with a length of 9|tool_use(?:\.|_)id: String should|(?:call_id|tool_calls\[\d+\]\.id)'?: string too long/i,
  /** It can be made to call a tool, but not told which. */
  noNamedChoice: /Invalid tool_choice type/i,
  noCallIds: /Unknown name \W*id\W* at \W*contents/,
  /** llama.cpp turns schemas into a grammar, and refuses the request for a pattern that it cannot turn. */
  noPatterns: /Pattern must start with|failed to parse grammar/i,
  plainSchemas: /moonshot flavored json schema|JSON schema conversion failed/i,
  /** DeepSeek and Kimi, behind a gateway. */
  needsReasoning: /reasoning_content.{0,40}(?:is missing|must be passed back)|missing `?reasoning_content/i,
  noReasoningBack: /property '[\w.]*reasoning(?:_content)?' is unsupported/i,
  /** Mistral's API, and the chat templates of Mistral's and Gemma's models. */
  alternatingRoles: /roles must alternate|Unexpected role 'user' after role 'tool'/i,
};

export type Quirk = keyof typeof SIGNS;
export type Quirks = ReadonlySet<Quirk>;

/** The quirk that a refusal shows, other than those that its request allowed for. */
export function quirkIn(said: string, known: Quirks): Quirk | undefined {
  return (Object.keys(SIGNS) as Quirk[]).find((quirk) => !known.has(quirk) && SIGNS[quirk].test(said));
}
