"use client";

import { Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import {
  ApiForm,
  Button,
  Code,
  callApi,
  ErrorMessage,
  type FormValues,
  Input,
  type Option,
  Options,
  Select,
  useAction,
  useHydrated,
} from "@/app/_ui";
import type { CrawlerChoice } from "@/lib/hosts";
import { PURPOSE_LABELS, PURPOSES, profileOf } from "@/lib/robots";

const PURPOSE_OPTIONS: Option[] = [["", "No purpose"], ...PURPOSES.map((one): Option => [one, PURPOSE_LABELS[one]])];

export function OwnCrawlers({ customCrawlers, customPurposes }: CrawlerChoice): ReactNode {
  const action = useAction();
  const hydrated = useHydrated();
  const purposes = new Map(Object.entries(customPurposes));
  const own = customCrawlers.filter((token) => !profileOf(token));
  // Both send whole lists, so they begin with those that are stored now, not with the page's.
  const stored = (): Promise<CrawlerChoice> => callApi("GET", "/crawlers");
  const adding = async ({ token, purpose }: FormValues): Promise<unknown> => ({
    crawlers: [...(await stored()).crawlers, token],
    customPurposes: purpose ? { [String(token)]: purpose } : {},
  });
  const remove = (token: string): void =>
    action.run(async () => {
      const now = await stored();
      const without = (tokens: string[]): string[] => tokens.filter((other) => other !== token);
      await callApi("PUT", "/crawlers", {
        crawlers: without(now.crawlers),
        customCrawlers: without(now.customCrawlers),
      });
    });
  const setPurpose = (token: string, purpose: string): void =>
    void action.run(() => callApi("PUT", "/crawlers", { customPurposes: { [token]: purpose || null } }));
  return (
    <>
      {own.length > 0 && (
        <ul className="max-w-xl space-y-2">
          {own.map((token) => (
            <li key={token} className="grid grid-cols-[minmax(0,1fr)_auto_auto] items-center gap-2">
              <span className="wrap-anywhere">
                <Code>{token}</Code>
              </span>
              <Select
                label={`Purpose of ${token}`}
                hideLabel
                value={purposes.get(token) ?? ""}
                onChange={({ target }) => setPurpose(token, target.value)}
              >
                <Options items={PURPOSE_OPTIONS} />
              </Select>
              <Button
                disabled={!hydrated}
                onClick={() => remove(token)}
                variant="ghost"
                size="sm"
                icon={<Trash2 />}
                aria-label={`Remove ${token}`}
              />
            </li>
          ))}
        </ul>
      )}
      <ErrorMessage error={action.error} />
      <ApiForm method="PUT" path="/crawlers" toBody={adding} submit="Add and watch" resetOnSuccess>
        <div className="grid max-w-xl gap-4 sm:grid-cols-2">
          <Input
            name="token"
            label="Token"
            hint="The name that its User-agent line uses, such as ExampleBot."
            required
          />
          <Select
            name="purpose"
            label="Purpose"
            hint="Policies for that purpose then cover it. Blocking a search crawler can be critical."
          >
            <Options items={PURPOSE_OPTIONS} />
          </Select>
        </div>
      </ApiForm>
    </>
  );
}
