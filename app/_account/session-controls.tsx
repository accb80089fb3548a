"use client";

import { LogOut } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { ApiButton, Options, Select } from "@/app/_ui";
import { followOtherTabs, reloadAt } from "./team-change";

interface TeamSwitchProps {
  current: string;
  teams: { id: string; name: string }[];
}

/** It waits for its button, since arrow keys change a select's value on the way to the one that is wanted. */
export function TeamSwitch({ current, teams }: TeamSwitchProps): ReactNode {
  const [teamId, setTeamId] = useState(current);
  return (
    <div className="flex flex-wrap gap-2">
      <Select
        label="Team"
        hideLabel
        className="flex-1"
        value={teamId}
        onChange={(event) => setTeamId(event.target.value)}
      >
        <Options items={teams.map(({ id, name }) => [id, name])} />
      </Select>
      {teamId !== current && (
        <ApiButton
          variant="primary"
          method="PUT"
          path="/session/team"
          body={{ teamId }}
          refresh={false}
          onSuccess={() => reloadAt("/")}
        >
          Switch
        </ApiButton>
      )}
    </div>
  );
}

export function SignOutButton(): ReactNode {
  useEffect(followOtherTabs, []);
  return (
    <ApiButton
      variant="ghost"
      size="sm"
      icon={<LogOut />}
      aria-label="Sign out"
      method="DELETE"
      path="/session"
      refresh={false}
      onSuccess={() => reloadAt("/sign-in")}
    />
  );
}
