"use client";

import { type ReactNode, useState } from "react";
import { ApiForm, Checkbox, type FormValues } from "@/app/_ui";
import { CrawlerPicker } from "@/app/(dashboard)/settings/crawlers/crawler-picker";
import type { CrawlerChoice } from "@/lib/hosts";
import { listOf } from "@/lib/platform/words";

interface Choices {
  own: string[];
  team: CrawlerChoice;
}

function Fields({ own, team }: Choices): ReactNode {
  const [choosesOwn, setChoosesOwn] = useState(own.length > 0);
  return (
    <>
      <div role="radiogroup" aria-label="Whose choice" className="space-y-2">
        <Checkbox
          type="radio"
          name="whose"
          value="team"
          label="The team's choice"
          hint={listOf(team.crawlers)}
          checked={!choosesOwn}
          onChange={() => setChoosesOwn(false)}
        />
        <Checkbox
          type="radio"
          name="whose"
          value="host"
          label="Choose for this host"
          checked={choosesOwn}
          onChange={() => setChoosesOwn(true)}
        />
      </div>
      {choosesOwn && <CrawlerPicker chosen={own.length > 0 ? own : team.crawlers} custom={team.customCrawlers} />}
    </>
  );
}

function toBody(changes: FormValues, data: FormData): unknown {
  if (data.get("whose") === "host" && !data.has("crawlers")) throw new Error("Choose at least one crawler.");
  return changes;
}

export function HostCrawlersForm({ hostId, ...choices }: Choices & { hostId: string }): ReactNode {
  const path = `/hosts/${hostId}`;
  const edits = {
    saved: { crawlers: choices.own },
    read: ({ crawlers = [] }: FormValues) => ({ crawlers }),
  };
  return (
    <ApiForm method="PATCH" path={path} edits={edits} toBody={toBody} submit="Save crawlers" success="Saved">
      <Fields {...choices} />
    </ApiForm>
  );
}
