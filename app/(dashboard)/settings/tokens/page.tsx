import { KeyRound } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireAccess } from "@/app/_lib/session";
import {
  ACTIONS_COLUMN,
  ApiButton,
  Badge,
  Card,
  EmptyState,
  type PageProps,
  Pagination,
  readQuery,
  Table,
  Td,
  Time,
} from "@/app/_ui";
import { hasRole, listTokens, type TokenSummary } from "@/lib/auth";
import { NewToken } from "./new-token";

export const metadata: Metadata = { title: "API tokens" };

function TokenRow({ token }: { token: TokenSummary }): ReactNode {
  const confirm = {
    title: `Revoke ${token.name}?`,
    body: "Whatever uses it stops working at once, and so do the open invitations that it made.",
    action: "Revoke",
  };
  return (
    <tr>
      <Td className="wrap-anywhere">
        <span className="font-medium">{token.name}</span> {token.readOnly && <Badge>Read-only</Badge>}
        <div className="text-[13px] text-muted">
          <span className="font-mono">cw_…{token.ending}</span>, for {token.holder}
        </div>
      </Td>
      <Td wide>
        <Time value={token.createdAt} format="date" />
      </Td>
      <Td wide>{token.lastUsedAt ? <Time value={token.lastUsedAt} format="relative" /> : "Never"}</Td>
      <Td numeric>
        <ApiButton
          size="sm"
          method="DELETE"
          path={`/tokens/${token.id}`}
          confirm={confirm}
          aria-label={`Revoke ${token.name}`}
        >
          Revoke
        </ApiButton>
      </Td>
    </tr>
  );
}

export default async function TokensPage({ searchParams }: PageProps): Promise<ReactNode> {
  const { ctx, access } = await requireAccess();
  const query = await readQuery(searchParams);
  const { items, next } = await listTokens(ctx, access, { cursor: query.cursor, limit: 50 });
  const columns = ["Token", { label: "Created", wide: true }, { label: "Last used", wide: true }, ACTIONS_COLUMN];
  return (
    <>
      <Card
        title="New token"
        description={
          <>
            A token acts with your role in this team, and stops working when you leave it. The{" "}
            <a href="/api/v1/openapi.json" className="link">
              OpenAPI document
            </a>{" "}
            lists every call.
          </>
        }
      >
        <NewToken mayWrite={hasRole(access, "editor")} />
      </Card>
      <Card title={hasRole(access, "owner") ? "The team's tokens" : "Your tokens"} flush>
        {items.length === 0 ? (
          <EmptyState icon={<KeyRound />} title="No tokens yet">
            Create one above to call the API from a script or a CI job.
          </EmptyState>
        ) : (
          <Table label="Tokens" columns={columns}>
            {items.map((token) => (
              <TokenRow key={token.id} token={token} />
            ))}
          </Table>
        )}
      </Card>
      <Pagination path="/settings/tokens" query={query} next={next} />
    </>
  );
}
