import type { ReactNode } from "react";
import { Badge, Card, Fold, HostName, hrefWith, Link, StandingBadge, TextLink, Time } from "@/app/_ui";
import { Outcome } from "@/app/(dashboard)/_history/incident-line";
import type { FeedEntry } from "@/lib/history";
import { briefly } from "@/lib/platform/briefly";
import { displayHost } from "@/lib/platform/display-host";
import { capitalised, count, listOf } from "@/lib/platform/words";
import type { Overview, OverviewGroup } from "@/lib/reports";
import { ToDo } from "./to-do";

function More({ href, children }: { href: string; children: string }): ReactNode {
  return (
    <TextLink href={href} className="inline-block text-[13px] leading-6">
      {children}
    </TextLink>
  );
}

function Change({ entry }: { entry: FeedEntry }): ReactNode {
  const [incident] = entry.incidents;
  const own = entry.type === "version" ? `/versions/${entry.id}` : `/hosts/${entry.hostId}/history`;
  return (
    <li className="wrap-anywhere py-1.5">
      <Link href={incident ? `/incidents/${incident.id}` : own} className="leading-6 hover:underline">
        {incident ? (
          <>
            <Outcome incident={incident} />: {incident.headline}
          </>
        ) : (
          capitalised(briefly(entry.sentences[0] ?? ""))
        )}
      </Link>
      <p className="text-[13px] text-muted">
        <HostName name={displayHost(entry.origin)} /> · <Time value={entry.at} format="relative" />
      </p>
    </li>
  );
}

function Changes({ group: { changes, changeCount, place }, since }: { group: OverviewGroup; since: Date }): ReactNode {
  return (
    <div className="gap-x-3 px-4 py-1.5 sm:flex sm:px-5">
      <h3 className="shrink-0 pt-1.5 font-medium text-[13px] text-muted leading-6 sm:w-24">Changed</h3>
      <div className="min-w-0 flex-1">
        <ul>
          {changes.map((entry) => (
            <Change key={entry.id} entry={entry} />
          ))}
        </ul>
        {changeCount > changes.length && (
          <More href={hrefWith("/changes", { ...place, from: since.toISOString().slice(0, 10) })}>
            {count(changeCount - changes.length, "more change")}
          </More>
        )}
      </div>
    </div>
  );
}

function OtherHosts({ group: { others, hostCount, toDoCount, place } }: { group: OverviewGroup }): ReactNode {
  return (
    <ul className="grid gap-x-6 gap-y-1.5 md:grid-cols-2">
      {others.map(({ id, origin, standing, staging }) => (
        <li key={id} className="flex items-center gap-2">
          <span className="shrink-0">
            <StandingBadge standing={standing} />
          </span>
          <Link href={`/hosts/${id}`} className="wrap-anywhere leading-6 hover:underline">
            <HostName name={displayHost(origin)} />
          </Link>
          {staging && (
            <span className="shrink-0">
              <Badge>Staging</Badge>
            </span>
          )}
        </li>
      ))}
      {hostCount - toDoCount > others.length && (
        <li>
          <More href={hrefWith("/hosts", place)}>{`See all ${count(hostCount, "host")}`}</More>
        </li>
      )}
    </ul>
  );
}

function restOf({ hostCount, toDoCount, healthy, paused }: OverviewGroup): string {
  const waiting = hostCount - toDoCount - healthy - paused;
  const parts = [
    healthy > 0 && count(healthy, "healthy host"),
    waiting > 0 && `${count(waiting, "host")} being checked`,
    paused > 0 && count(paused, "paused host"),
  ];
  return listOf(parts.filter((part) => part !== false));
}

function Name({ group }: { group: OverviewGroup }): ReactNode {
  return (
    <Link href={hrefWith("/hosts", group.place)} className="hover:underline">
      {group.name}
    </Link>
  );
}

/** A client or a domain that has something to do, or something new. */
export function BusyGroup({ group, since }: { group: OverviewGroup; since: Date }): ReactNode {
  const { toDo, toDoCount, changes, others, place } = group;
  return (
    <Card flush title={<Name group={group} />} actions={<More href={hrefWith("/audit", place)}>Audit</More>}>
      <div className="divide-y">
        {toDo.length > 0 && (
          <ul className="divide-y">
            {toDo.map((host) => (
              <ToDo key={host.id} host={host} since={since} />
            ))}
            {toDoCount > toDo.length && (
              <li className="px-4 py-2 sm:px-5">
                <More href={hrefWith("/audit", place)}>
                  {`${count(toDoCount - toDo.length, "more host needs", "more hosts need")} attention`}
                </More>
              </li>
            )}
          </ul>
        )}
        {changes.length > 0 && <Changes group={group} since={since} />}
        {others.length > 0 && (
          <Fold summary={restOf(group)}>
            <div className="px-4 pt-1 pb-3 sm:pr-5 sm:pl-11">
              <OtherHosts group={group} />
            </div>
          </Fold>
        )}
      </div>
    </Card>
  );
}

export function QuietGroups({ overview: { quiet, quietHosts, busy } }: { overview: Overview }): ReactNode {
  const hosts = count(quietHosts, busy.length > 0 ? "other host" : "host");
  const shown = quiet.reduce((sum, { hostCount }) => sum + hostCount, 0);
  return (
    <Card flush>
      <Fold summary={`${hosts} with nothing to do`}>
        <div className="divide-y border-t">
          {quiet.map((group) => (
            <div key={JSON.stringify(group.place)} className="space-y-1.5 px-4 py-3 sm:pr-5 sm:pl-11">
              <h2 className="wrap-anywhere font-semibold">
                <Name group={group} />
              </h2>
              <OtherHosts group={group} />
            </div>
          ))}
          {quietHosts > shown && (
            <p className="px-4 py-2 sm:pl-11">
              <More href="/hosts">See all hosts</More>
            </p>
          )}
        </div>
      </Fold>
    </Card>
  );
}
