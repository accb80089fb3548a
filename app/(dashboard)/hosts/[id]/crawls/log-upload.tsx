"use client";

import { type ReactNode, useEffect, useState } from "react";
import { Callout, Card, callApi, ErrorMessage, Facts, hrefWith, TextLink, Time, useAction } from "@/app/_ui";
import { FileDrop, SecondFileNotice } from "@/app/(dashboard)/_upload/file-drop";
import { ProgressBar } from "@/app/(dashboard)/_upload/progress-bar";
import { sendFile } from "@/app/(dashboard)/_upload/send-file";
import { clip, count, listOf } from "@/lib/platform/words";
import type { Intake } from "@/lib/sources";
import { LOG_UPLOAD } from "@/lib/sources/browser";

/** As it comes in JSON. */
type Taken = Omit<Intake, "first" | "last"> & { first: string | null; last: string | null };

const ASK_EVERY_MS = 700;
const NAMED = { lines: 20, hosts: 5 };

function Reading({ hostId, progressKey }: { hostId: string; progressKey: string }): ReactNode {
  const [share, setShare] = useState<number>();
  useEffect(() => {
    const timer = setInterval(() => {
      callApi<{ share: number | null }>("GET", `/hosts/${hostId}/logs/progress?key=${progressKey}`).then(
        (answer) => setShare((before) => answer.share ?? before),
        () => "The upload itself will say what went wrong.",
      );
    }, ASK_EVERY_MS);
    return () => clearInterval(timer);
  }, [hostId, progressKey]);
  return <ProgressBar label="Reading the log" share={share} />;
}

function cautionsOf({ unreadable, unreadableLines, withoutAgent, leftOut, tooLate, hosts }: Taken): string[] {
  const lines = unreadableLines.slice(0, NAMED.lines).map(({ file, line }) => (file ? `${file}:${line}` : `${line}`));
  const unwatched = hosts.filter(({ hostId }) => hostId === null).map(({ name }) => clip(name, 60));
  const some = (named: string[], all: number): string => listOf(all > named.length ? [...named, "more"] : named);
  return [
    unreadable > 0 &&
      `${count(unreadable, "line")} could not be read: ${unreadable === 1 ? "number" : "numbers"} ${some(lines, unreadable)}.`,
    leftOut > 0 &&
      `Left out: ${count(leftOut, "request")} for hosts that the team does not watch (${some(unwatched.slice(0, NAMED.hosts), unwatched.length)}).`,
    tooLate > 0 && `Left out: ${count(tooLate, "crawler request")} of days that have only their totals left.`,
    withoutAgent > 0 && `No user agent was named in ${count(withoutAgent, "request")}.`,
  ].filter((text) => text !== false);
}

function Understood({ name, taken, hostId }: { name: string; taken: Taken; hostId: string }): ReactNode {
  const { formats, lines, requests, crawlerRequests, stored, repeated, first, last } = taken;
  const cautions = cautionsOf(taken);
  const others = taken.hosts.filter((host) => host.hostId !== null && host.hostId !== hostId).slice(0, NAMED.hosts);
  const known = repeated > 0 ? `, ${repeated.toLocaleString("en")} counted before` : "";
  const facts: [string, ReactNode][] = [
    ["Format", listOf(formats) || "None: it holds no requests"],
    ["Read", `${count(requests, "request")} in ${count(lines, "line")}`],
    ["By crawlers", `${count(crawlerRequests, "request")}: ${stored.toLocaleString("en")} new${known}`],
  ];
  if (first && last) {
    const days = hrefWith(`/hosts/${hostId}/crawls`, { from: first.slice(0, 10), to: last.slice(0, 10) });
    facts.push([
      "Time",
      <TextLink key="time" href={days}>
        <Time value={first} /> to <Time value={last} />
      </TextLink>,
    ]);
  }
  const links = others.map((host) => (
    <TextLink key={host.name} href={`/hosts/${host.hostId}/crawls`} className="block">
      {host.name}
    </TextLink>
  ));
  if (links.length > 0) facts.push(["Also for", links]);
  return (
    <div role="status" className="space-y-3">
      <p className="wrap-anywhere font-medium">{name}</p>
      <Facts items={facts} />
      {cautions.length > 0 && (
        <Callout tone="warn">
          {cautions.map((text) => (
            <p key={text}>{text}</p>
          ))}
        </Callout>
      )}
    </div>
  );
}

export function LogUpload({ hostId, keptDays }: { hostId: string; keptDays: number }): ReactNode {
  const action = useAction();
  const [upload, setUpload] = useState({ name: "", key: "" });
  const [sent, setSent] = useState(0);
  const [taken, setTaken] = useState<Taken | null>(null);

  function send(file: File): void {
    const key = Math.random().toString(36).slice(2);
    setUpload({ name: file.name, key });
    setSent(0);
    setTaken(null);
    const path = `/hosts/${hostId}/logs?progress=${key}`;
    action.run(() => sendFile<Taken>(path, file, setSent, { limit: LOG_UPLOAD }), { onSuccess: setTaken });
  }

  return (
    <Card
      title="Upload a log"
      description={`Crawlers' requests are kept for ${count(keptDays, "day")}, and their totals for good. Nothing is kept of other visitors.`}
    >
      {action.pending ? (
        <>
          {sent < 1 ? (
            <ProgressBar label="Sending the log" share={sent} />
          ) : (
            <Reading hostId={hostId} progressKey={upload.key} />
          )}
          <SecondFileNotice />
        </>
      ) : (
        <FileDrop
          compact
          label="Choose an access log"
          hint="Plain, gzipped or zipped, up to 4 GB. Sent twice, it counts once."
          onFile={send}
        />
      )}
      <ErrorMessage error={action.error} />
      {taken && <Understood name={upload.name} taken={taken} hostId={hostId} />}
    </Card>
  );
}
