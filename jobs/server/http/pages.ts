import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import type { RequestListener } from "node:http";
import { join } from "node:path";
import { type Context, shareWithPages } from "@/lib/context";
import { conflict } from "@/lib/platform/errors";
import { packageRoot } from "@/lib/platform/package-root";
import { pagePolicy } from "./security-headers";

function hasMalformedEscape(target: string): boolean {
  try {
    return decodeURIComponent(target.split("?")[0] ?? "").includes("\0");
  } catch {
    return true;
  }
}

/** Starts Next inside this process. */
export async function startPages(ctx: Context, dev: boolean): Promise<RequestListener> {
  const dir = packageRoot();
  if (!dev && !existsSync(join(dir, ".next", "BUILD_ID")))
    throw conflict("The dashboard is not built. Run `npm run build`.");
  // React and Next choose their build as they load.
  Object.assign(process.env, { NODE_ENV: dev ? "development" : "production", NEXT_TELEMETRY_DISABLED: "1" });
  const { default: next } = await import("next");
  shareWithPages(ctx);
  const app = next({ dir, dev, webpack: true, hostname: ctx.settings.host, port: ctx.settings.port });
  await app.prepare();
  const render = app.getRequestHandler();

  return (request, response) => {
    // Every change goes through the API, so Next never has to read a body.
    if (!dev && request.method !== "GET" && request.method !== "HEAD") {
      response.writeHead(405, { allow: "GET, HEAD" }).end();
      return;
    }
    // Next would answer 500. No page has such an address.
    if (hasMalformedEscape(request.url ?? "")) request.url = "/not-found";
    const nonce = randomBytes(16).toString("base64");
    const policy = pagePolicy(nonce, dev);
    response.setHeader("content-security-policy", policy);
    // Next takes the nonce for its scripts from the request's policy.
    Object.assign(request.headers, {
      "content-security-policy": policy,
      "x-nonce": nonce,
      "x-crawlwatch-path": request.url,
    });
    response.once("close", ctx.rightOfWay.take());
    render(request, response).catch((err: unknown) => {
      ctx.log.error({ err }, "A page failed");
      response.destroy();
    });
  };
}
