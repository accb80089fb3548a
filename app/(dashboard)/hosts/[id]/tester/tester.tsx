"use client";

import { ListChecks } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, type SubmitEvent, useState } from "react";
import {
  Callout,
  Card,
  callApi,
  ErrorMessage,
  hrefWith,
  Options,
  Select,
  SubmitButton,
  Textarea,
  useAction,
} from "@/app/_ui";
import { CrawlerChips } from "@/app/_ui/crawler-chips";
import { LeftOutCard } from "@/app/(dashboard)/_upload/left-out-card";
import { usePastedUrls } from "@/app/(dashboard)/_upload/use-pasted-urls";
import type { UrlTest, UrlTestRequest } from "@/lib/hosts";
import { MAX_TESTED_CRAWLERS, MAX_TESTED_URLS } from "@/lib/hosts/browser";
import type { PastedUrls } from "@/lib/import";
import { patternNote } from "@/lib/platform/url-text";
import { count } from "@/lib/platform/words";
import { Results } from "./results";

interface TesterProps {
  hostId: string;
  origin: string;
  initialUrls: string;
  watched: string[];
  customCrawlers: string[];
  drafts: { id: string; name: string }[];
}

const EVERY_URL = { clicksColumn: "none", anyStatus: true, keepPatterns: true };

export function Tester({ hostId, origin, initialUrls, watched, customCrawlers, drafts }: TesterProps): ReactNode {
  const router = useRouter();
  const action = useAction();
  const [agents, setAgents] = useState(watched.slice(0, MAX_TESTED_CRAWLERS));
  const [done, setDone] = useState<{ request: UrlTestRequest; test: UrlTest; at: number }>();
  const [pasted, setPasted] = useState<PastedUrls | null>(null);
  const reader = usePastedUrls(hostId);
  const patterns = done && patternNote(done.request.urls);

  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    async function run(): Promise<void> {
      setDone(undefined);
      setPasted(null);
      const read = await reader.read(String(form.get("urls")), EVERY_URL);
      setPasted(read);
      if (!read?.urls.length) return;
      const urls = read.urls.map(({ written }) => written);
      const request = { urls, agents, draftId: String(form.get("draftId")) || undefined };
      const test = await callApi<UrlTest>("POST", `/hosts/${hostId}/test`, request);
      setDone({ request, test, at: Date.now() });
      // One real URL brings its past with it. Otherwise the past on show is no longer what was asked about.
      const url = urls.length === 1 && test.results[0]?.problem === null && !patternNote(urls) ? urls[0] : "";
      if (url !== initialUrls) router.replace(hrefWith(`/hosts/${hostId}/tester`, { url }), { scroll: false });
    }
    action.run(run, { refresh: false });
  }

  return (
    <>
      <Card
        title="Test URLs"
        description="Whether crawlers may fetch a URL, as Google reads the file, and since when. It need not be a key URL."
      >
        <form onSubmit={submit} className="grid gap-4 md:grid-cols-[minmax(0,2fr)_minmax(0,1fr)]">
          <Textarea
            name="urls"
            label="URLs or paths"
            hint={`One on each line, up to ${count(MAX_TESTED_URLS, "URL")}.`}
            placeholder={`/products/shoes\n${origin}/search?q=boots`}
            defaultValue={initialUrls}
            onChange={reader.forget}
            mono
            required
          />
          <div className="space-y-4">
            <Select name="draftId" label="File">
              <option value="">The live file</option>
              <Options items={drafts.map(({ id, name }) => [id, `Draft: ${name}`])} />
            </Select>
            <CrawlerChips label="Crawlers" chosen={agents} custom={customCrawlers} onChange={setAgents} />
          </div>
          {reader.doubts}
          <div className="space-y-3 md:col-span-2">
            <ErrorMessage error={action.error} />
            <SubmitButton icon={<ListChecks />} pending={action.pending}>
              Test
            </SubmitButton>
          </div>
        </form>
      </Card>
      {pasted && <LeftOutCard leftOut={pasted.leftOut} />}
      {patterns && <Callout tone="warn">{patterns}</Callout>}
      {done && <Results key={done.at} hostId={hostId} request={done.request} test={done.test} pasted={pasted} />}
    </>
  );
}
