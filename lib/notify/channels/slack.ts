import { type Block, codeText, type Letter, type Link, leadOf, type Row, rowText } from "@/lib/outbox";
import { clip } from "@/lib/platform/words";
import { type Channel, letterFor, type Result } from "./channel";
import { type Post, post } from "./post";

const MAX_BLOCKS = 50;
const MAX_HEADER = 150;
const MAX_SECTION = 3000;

const ERRORS: [Result, string[]][] = [
  ["gone", ["no_service", "no_service_id", "no_active_hooks", "no_team", "team_disabled", "invalid_token"]],
  ["gone", ["channel_not_found", "channel_is_archived", "user_not_found"]],
  ["invalid", ["invalid_payload", "invalid_blocks", "no_text", "too_many_attachments"]],
  ["invalid", ["action_prohibited", "posting_to_general_channel_denied"]],
];

/** These three characters are all that can mention people or make a link. A cut never splits their entities. */
function escaped(text: string, max: number): string {
  const safe = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  return clip(safe, max).replace(/&\w*…$/, "…");
}

const plain = (text: string, max = MAX_SECTION): object => ({
  type: "plain_text",
  text: escaped(text, max),
  emoji: false,
});
const section = (text: object): object => ({ type: "section", text });
/** `verbatim` stops Slack from turning @here and bare addresses into mentions and links. */
const marked = (text: string): object => section({ type: "mrkdwn", text, verbatim: true });
const link = ({ label, url }: Link): string => `<${url}|${escaped(label, 300)}>`;
const code = (text: string): object => marked(`\`\`\`${escaped(text.replaceAll("`", "ˋ"), MAX_SECTION - 6)}\`\`\``);

function rowBlocks(rows: Row[], asCode: boolean | undefined): object[] {
  const text = rows.map(rowText).join("\n");
  if (!rows.some(({ url }) => url)) return [asCode ? code(text) : section(plain(text))];
  return rows.map(({ text: label, url = "", note, aside }) => ({
    type: "context",
    elements: [
      { type: "mrkdwn", text: link({ label, url }), verbatim: true },
      ...[note, aside].flatMap((part) => (part ? [plain(part, 500)] : [])),
    ],
  }));
}

function slackBlocks(block: Block): object[] {
  switch (block.type) {
    case "title":
      return [{ type: "header", text: plain(`${block.label}: ${block.text}`, MAX_HEADER) }];
    case "heading":
      return [marked(`*${escaped(block.text.replace(/[*_~`]/g, " "), 300)}*`)];
    case "paragraph":
      return [section(plain(block.text))];
    case "list":
      return [section(plain(block.items.map((item) => `• ${item}`).join("\n")))];
    case "rows":
      return rowBlocks(block.rows, block.code);
    case "code":
      return [code(codeText(block.lines))];
    case "buttons":
      return [marked(block.links.map(link).join("  ·  "))];
  }
}

export function slackPayload(letter: Letter): object {
  const blocks = [{ type: "header", text: plain(leadOf(letter), MAX_HEADER) }, ...letter.blocks.flatMap(slackBlocks)];
  const more = section(plain("The rest is in the dashboard."));
  return {
    text: escaped(leadOf(letter), MAX_SECTION),
    mrkdwn: false,
    unfurl_links: false,
    unfurl_media: false,
    blocks: blocks.length > MAX_BLOCKS ? [...blocks.slice(0, MAX_BLOCKS - 1), more] : blocks,
  };
}

const read: Post["read"] = (text) => {
  const [result] = ERRORS.find(([, codes]) => codes.includes(text)) ?? [];
  return result ? { result, reason: text } : null;
};

export const slack: Channel = {
  room: { listed: 15, detailed: 1 },
  send: (ctx, outgoing) =>
    post(ctx, outgoing.listener, {
      body: JSON.stringify(slackPayload(letterFor(ctx, outgoing))),
      read,
      restSeconds: 1,
    }),
};
