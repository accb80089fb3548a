import { type Block, codeText, type Letter, leadOf, type Row, rowText, type Tone } from "@/lib/outbox";
import { type Channel, letterFor } from "./channel";
import { type Post, post } from "./post";

/** Teams takes 28 KB, and counts its own wrapping too. */
const MAX_BODY_BYTES = 19_000;

const COLOURS: Record<Tone, string> = { critical: "Attention", warning: "Warning", notice: "Accent", resolved: "Good" };

/** Unlike a TextBlock, a TextRun is never read as Markdown. It does expand {{DATE()}}, so that is broken up. */
const run = (text: string, style: object = {}): object => ({
  type: "TextRun",
  text: text.replace(/\{(?=\{)/g, "{\u200B"),
  ...style,
});
const line = (inlines: object[], spacing = "Small"): object => ({ type: "RichTextBlock", spacing, inlines });
const MONOSPACE = { fontType: "Monospace", size: "Small" };

function rowLine(row: Row, asCode: boolean | undefined): object {
  if (!row.url) return line([run(rowText(row), asCode ? MONOSPACE : {})]);
  const rest = rowText({ ...row, text: "" });
  const name = run(row.text, { selectAction: { type: "Action.OpenUrl", url: row.url } });
  return line(rest ? [name, run(rest)] : [name]);
}

function elements(block: Block): object[] {
  switch (block.type) {
    case "title":
      return [line([run(`${block.label}: ${block.text}`, { weight: "Bolder", color: COLOURS[block.tone] })], "Large")];
    case "heading":
      return [line([run(block.text, { weight: "Bolder" })], "Medium")];
    case "paragraph":
      return [line([run(block.text, { isSubtle: block.quiet === true })])];
    case "list":
      return block.items.map((item) => line([run(`• ${item}`)]));
    case "rows":
      return block.rows.map((row) => rowLine(row, block.code));
    case "code":
      return codeText(block.lines)
        .split("\n")
        .map((text) => line([run(text, MONOSPACE)], "None"));
    case "buttons":
      return [
        {
          type: "ActionSet",
          actions: block.links.map(({ label, url }) => ({ type: "Action.OpenUrl", title: label, url })),
        },
      ];
  }
}

export function teamsPayload(letter: Letter): object {
  const title = line([run(leadOf(letter), { weight: "Bolder", size: "Medium", color: COLOURS[letter.tone] })]);
  const all = [title, ...letter.blocks.flatMap(elements)];
  let bytes = 0;
  const body = all.filter((element) => {
    bytes += Buffer.byteLength(JSON.stringify(element)) + 1;
    return bytes <= MAX_BODY_BYTES;
  });
  if (body.length < all.length) body.push(line([run("The rest is in the dashboard.", { isSubtle: true })]));
  const content = { type: "AdaptiveCard", version: "1.4", msteams: { width: "Full" }, body };
  return { type: "message", attachments: [{ contentType: "application/vnd.microsoft.card.adaptive", content }] };
}

/** Connector webhooks answer 200 and put the real status in the text. */
const read: Post["read"] = (text) => {
  const status = Number(/returned HTTP error (\d{3})/i.exec(text)?.[1]);
  if (!status) return null;
  const result = status === 413 ? "invalid" : status === 429 || status >= 500 ? "deferred" : "refused";
  return { result, reason: `Teams reported error ${status}` };
};

export const teams: Channel = {
  room: { listed: 15, detailed: 1 },
  send: (ctx, outgoing) =>
    post(ctx, outgoing.listener, {
      body: JSON.stringify(teamsPayload(letterFor(ctx, outgoing))),
      read,
      restSeconds: 0.25,
    }),
};
