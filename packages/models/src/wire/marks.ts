// The fields that end a cached prefix at a block.
export const CACHE_CONTROL = { cache_control: { type: "ephemeral" } } as const;
/** OpenAI's, from GPT-5.6. */
export const BREAKPOINT = { prompt_cache_breakpoint: { mode: "explicit" } } as const;

/** Marks the last block of `type` among `lists`, which may also hold plain strings. */
export function markLast(lists: readonly unknown[], type: string, mark: object): void {
  const blocks = lists.flatMap((list): { type: string }[] => (Array.isArray(list) ? list : []));
  Object.assign(blocks.findLast((block) => block.type === type) ?? {}, mark);
}
