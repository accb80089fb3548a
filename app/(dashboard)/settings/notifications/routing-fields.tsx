"use client";

import { Plus, X } from "lucide-react";
import { type ReactNode, useEffect, useId, useRef, useState } from "react";
import { Button, Fieldset, type FormValues, Input, Options, Select } from "@/app/_ui";
import type { Edited } from "@/app/_ui/use-edit";
import type { Pace, Paces, Routing, Schedule, Scope } from "@/lib/notify";

/** A domain as it is stored: an international name in punycode. */
const asciiDomain = (name: string): string => URL.parse(`http://${name}`)?.hostname ?? name;

type Routed = Schedule & { routing: Routing };

const PACE_LABELS: Record<Pace, string> = {
  now: "At once",
  daily: "Daily digest",
  weekly: "Weekly digest",
  never: "Never",
};
const SEVERITIES = [
  ["critical", "Critical"],
  ["warning", "Warnings"],
  ["notice", "Notices"],
] as const;
const DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
const HOURS = Array.from({ length: 24 }, (_, hour) => `${String(hour).padStart(2, "0")}:00`);

/** A bare international name is compared with the stored one. The server reads anything else. */
const typedDomain = (text: string): string => (/^[^/:]*[^ -~][^/:]*$/.test(text) ? asciiDomain(text) : text);

/** The request body for what `RoutingFields` holds. */
export function routingBody(data: FormData): Routed {
  const pacesAt = (row: number): Paces => {
    const pace = (name: string): Pace => data.getAll(name)[row] as Pace;
    return { critical: pace("critical"), warning: pace("warning"), notice: pace("notice") };
  };
  const rules = data
    .getAll("domain")
    .map((domain, row) => ({ domain: typedDomain(String(domain).trim()), ...pacesAt(row + 1) }));
  const ids = data.getAll("client").map(String);
  const domains = rules.filter(({ domain }, row) => domain !== "" && !ids[row]);
  const clients = ids.flatMap((client, row) => (client ? { client, ...pacesAt(row + 1) } : []));
  return {
    routing: { ...pacesAt(0), domains, clients },
    timeZone: String(data.get("timeZone")),
    digestHour: Number(data.get("digestHour")),
    digestDay: Number(data.get("digestDay")),
  };
}

/** Side by side, so that two people can change different ones. */
function fieldsOf({ routing, timeZone, digestHour, digestDay }: Routed): FormValues {
  return { clients: [], ...routing, timeZone, digestHour, digestDay };
}

/** For a form that changes stored `RoutingFields`. Its body is `nestRouting` of what it saves. */
export function routingEdits<Stored extends Routed & { name?: string }>(
  saved: Stored,
  current: () => Promise<Stored>,
): Edited {
  const named = (stored: Stored): FormValues => ({ ...fieldsOf(stored), name: stored.name });
  return {
    saved: named(saved),
    current: () => current().then(named),
    read: ({ name, url }, data) => ({ ...fieldsOf(routingBody(data)), name, url }),
    whole: true,
    labels: { domains: "The exceptions", clients: "The exceptions for clients" },
  };
}

export function nestRouting({ critical, warning, notice, domains, clients, ...rest }: FormValues): FormValues {
  return { ...rest, routing: { critical, warning, notice, domains, clients } };
}

function PaceSelects({ paces }: { paces: Paces }): ReactNode {
  return SEVERITIES.map(([severity, label]) => (
    <Select key={severity} name={severity} label={label} defaultValue={paces[severity]}>
      <Options items={Object.entries(PACE_LABELS)} />
    </Select>
  ));
}

/** Each exception under the name that people know it by. That of a deleted client covers nothing, and is left out. */
export function shownExceptions({ clients = [], domains }: Routing, scopes: Scope[]): Routing["domains"] {
  const shown = (name: string): string | undefined => scopes.find((scope) => scope.name === name)?.shown;
  return [
    ...clients.flatMap(({ client, ...paces }) => {
      const domain = shown(client);
      return domain ? { ...paces, domain } : [];
    }),
    ...domains.map((rule) => ({ ...rule, domain: shown(rule.domain) ?? rule.domain })),
  ];
}

/** A client's bare name will do, unless a domain has it too. */
function scopeNamed(typed: string, scopes: Scope[]): Scope | undefined {
  const named = (text: string): Scope | undefined => scopes.find(({ shown }) => shown.toLowerCase() === text);
  const text = typed.trim().toLowerCase();
  return named(text) ?? named(`${text} (client)`);
}

function Exceptions({ routing, scopes }: { routing: Routing; scopes: Scope[] }): ReactNode {
  const listId = useId();
  const [rules, setRules] = useState(() => shownExceptions(routing, scopes).map((rule, key) => ({ ...rule, key })));
  const clients = scopes.filter(({ isClient }) => isClient);
  const nextKey = useRef(rules.length);
  const add = (): void =>
    setRules([...rules, { critical: "now", warning: "now", notice: "never", domain: "", key: nextKey.current++ }]);
  return (
    <Fieldset
      legend="Exceptions"
      hint={`A domain, such as example.com, covers all of its hosts. A host, such as staging.example.com, is that one alone, and wins over its domain.${clients.length > 0 ? " Both win over their client." : ""}`}
      className="space-y-3"
    >
      {rules.map(({ key, domain, ...paces }) => (
        <div
          key={key}
          className="grid items-end gap-3 rounded-lg border bg-canvas/60 p-3 sm:grid-cols-[1.4fr_1fr_1fr_1fr_auto]"
        >
          <Input
            name="domain"
            label={clients.length > 0 ? "Client, domain or host" : "Domain or host"}
            value={domain}
            onChange={({ target }) =>
              setRules(rules.map((rule) => (rule.key === key ? { ...rule, domain: target.value } : rule)))
            }
            list={listId}
            placeholder="example.com"
            autoComplete="off"
          />
          <input
            type="hidden"
            name="client"
            value={clients.find((one) => one === scopeNamed(domain, scopes))?.name ?? ""}
          />
          <PaceSelects paces={paces} />
          <Button variant="ghost" icon={<X />} onClick={() => setRules(rules.filter((rule) => rule.key !== key))}>
            <span className="sm:sr-only">Remove this exception</span>
          </Button>
          <p className="text-[13px] text-muted empty:hidden sm:col-span-full">{scopeNamed(domain, scopes)?.covers}</p>
        </div>
      ))}
      {rules.length > 0 && (
        <datalist id={listId}>
          {scopes.map(({ name, shown, covers }) => (
            <option key={name} value={shown} label={covers} />
          ))}
        </datalist>
      )}
      <Button size="sm" icon={<Plus />} onClick={add}>
        Add an exception
      </Button>
    </Fieldset>
  );
}

/** The zones are listed by the browser, whose list may differ from the server's. */
function TimeZoneSelect({ saved, suggest }: { saved: string; suggest: boolean }): ReactNode {
  const [zones, setZones] = useState([saved]);
  const [zone, setZone] = useState(saved);
  useEffect(() => {
    const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
    setZones([...new Set(["UTC", saved, own, ...Intl.supportedValuesOf("timeZone")])].sort());
    if (suggest) setZone(own);
  }, [saved, suggest]);
  return (
    <Select name="timeZone" label="Time zone" value={zone} onChange={(event) => setZone(event.target.value)}>
      <Options items={zones.map((name) => [name, name.replaceAll("_", " ")])} />
    </Select>
  );
}

interface RoutingFieldsProps {
  current: Routed;
  scopes: Scope[];
  /** Nothing was chosen yet, so the browser's time zone is the best guess. */
  suggestZone: boolean;
}

export function RoutingFields({ current, scopes, suggestZone }: RoutingFieldsProps): ReactNode {
  return (
    <>
      <Fieldset
        legend="What to send, and when"
        hint="Critical: the site or much of its traffic is at risk. Warnings: any other incident. Notices: changes that break nothing expected. Whoever hears of an incident also hears of its recovery."
        className="grid gap-3 sm:grid-cols-3"
      >
        <PaceSelects paces={current.routing} />
      </Fieldset>
      <Exceptions routing={current.routing} scopes={scopes} />
      <Fieldset
        legend="Times and digests"
        hint="Times in messages are given in this zone."
        className="grid gap-3 sm:grid-cols-3"
      >
        <TimeZoneSelect saved={current.timeZone} suggest={suggestZone} />
        <Select name="digestHour" label="Digests at" defaultValue={current.digestHour}>
          <Options items={HOURS.map((text, hour) => [hour, text])} />
        </Select>
        <Select name="digestDay" label="Weekly digest on" defaultValue={current.digestDay}>
          <Options items={DAYS.map((text, index) => [index + 1, text])} />
        </Select>
      </Fieldset>
    </>
  );
}
