import { clsx } from "clsx";
import type { ReactNode } from "react";
import { Badge, CodeBlock, DiffView, LinkButton, TextLink, type Tone } from "@/app/_ui";
import type { Block, Letter, Tone as LetterTone, Row } from "@/lib/outbox";
import { capitalised } from "@/lib/platform/words";

const TONES: Record<LetterTone, Tone> = { critical: "bad", warning: "warn", notice: "info", resolved: "good" };

/** The page may have been reached by another address than BASE_URL. */
const local = (url: string): string => new URL(url).pathname;

function RowView({ row: { text, note, aside, url }, code }: { row: Row; code: boolean | undefined }): ReactNode {
  return (
    <li className="flex justify-between gap-3 py-2">
      <div className="min-w-0">
        {url ? (
          <TextLink href={local(url)}>{text}</TextLink>
        ) : (
          <span className={clsx(code && "font-mono text-[13px]")}>{text}</span>
        )}
        {note && <p className="text-[13px] text-muted">{note}</p>}
      </div>
      <span className="shrink-0 text-muted">{aside}</span>
    </li>
  );
}

function BlockView({ block }: { block: Block }): ReactNode {
  switch (block.type) {
    case "title":
      return (
        <h3 className="mt-6 border-t pt-5 font-semibold text-[15px]">
          <Badge tone={TONES[block.tone]}>{block.label}</Badge> {block.text}
        </h3>
      );
    case "heading":
      return <h3 className="pt-2 font-semibold">{block.text}</h3>;
    case "paragraph":
      return <p className={clsx(block.quiet && "text-[13px] text-muted")}>{block.text}</p>;
    case "list":
      return (
        <ul className="list-disc space-y-1 pl-5">
          {block.items.map((item, position) => (
            <li key={position}>{item}</li>
          ))}
        </ul>
      );
    case "rows":
      return (
        <ul className="divide-y border-y">
          {block.rows.map((row, position) => (
            <RowView key={position} row={row} code={block.code} />
          ))}
        </ul>
      );
    case "code":
      if (block.lines.some(({ number }) => number === 0)) {
        return <CodeBlock>{block.lines.map(({ text }) => text).join("\n")}</CodeBlock>;
      }
      return (
        <div className="overflow-clip rounded-lg border">
          <DiffView diff={{ lines: block.lines, omitted: 0 }} label="Lines of robots.txt" />
        </div>
      );
    case "buttons":
      return (
        <div className="flex flex-wrap gap-2">
          {block.links.map(({ label, url }) => (
            <LinkButton key={url} href={local(url)} variant="primary">
              {label}
            </LinkButton>
          ))}
        </div>
      );
  }
}

export function LetterView({ letter }: { letter: Letter }): ReactNode {
  return (
    <article className="wrap-anywhere space-y-3">
      <Badge tone={TONES[letter.tone]}>{letter.label}</Badge>
      <h2 className="mt-3 font-semibold text-lg">
        {letter.about && <span className="block font-medium text-muted text-sm">{letter.about}</span>}
        {capitalised(letter.title)}
      </h2>
      {letter.blocks.map((block, position) => (
        <BlockView key={position} block={block} />
      ))}
    </article>
  );
}
