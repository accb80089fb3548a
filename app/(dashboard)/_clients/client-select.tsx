import type { ReactNode } from "react";
import { requireAccess } from "@/app/_lib/session";
import { Options, Select } from "@/app/_ui";
import { listClients } from "@/lib/hosts";

/** For a `FilterForm`. A team without clients is shown nothing. */
export async function ClientSelect({ chosen }: { chosen: string | undefined }): Promise<ReactNode> {
  const { ctx, access } = await requireAccess();
  const clients = await listClients(ctx, access);
  if (!chosen && clients.length < (access.domains === null ? 1 : 2)) return null;
  return (
    <Select key={chosen} name="client" label="Client" hideLabel defaultValue={chosen} className="max-w-56">
      <option value="">Any client</option>
      <Options items={clients.map(({ id, name }) => [id, name])} />
    </Select>
  );
}
