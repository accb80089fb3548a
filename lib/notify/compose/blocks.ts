import type { Block, Row } from "@/lib/outbox";

export const paragraph = (text: string): Block => ({ type: "paragraph", text });
export const aside = (text: string): Block => ({ type: "paragraph", text, quiet: true });
export const heading = (text: string): Block => ({ type: "heading", text });

// With nothing to show, these give no block at all.
export const list = (items: string[]): Block[] => (items.length > 0 ? [{ type: "list", items }] : []);
export const table = (rows: Row[]): Block[] => (rows.length > 0 ? [{ type: "rows", rows }] : []);
export const section = (title: string, blocks: Block[]): Block[] =>
  blocks.length > 0 ? [heading(title), ...blocks] : [];
