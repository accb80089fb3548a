import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { EntryForm } from "@/app/_account/entry-form";
import { requireAccess } from "@/app/_lib/session";
import { LinkButton, type PageProps, readQuery } from "@/app/_ui";
import { returnPath } from "@/lib/auth";
import { Intro } from "../intro";

export const metadata: Metadata = { title: "Switch team" };

export default async function SwitchTeamPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { team, teams } = await requireAccess();
  const query = await readQuery(searchParams);
  const next = returnPath(query.next);
  const other = teams.find(({ id }) => id === query.team);
  if (!other) redirect("/");
  if (other.id === team.id) redirect(next);
  return (
    <>
      <Intro title={`This page is in ${other.name}`}>You have {team.name} open.</Intro>
      <EntryForm
        method="PUT"
        path="/session/team"
        values={{ teamId: other.id }}
        submit="Switch team and open it"
        next={next}
      />
      <LinkButton variant="ghost" className="w-full" href="/">
        Stay in this team
      </LinkButton>
    </>
  );
}
