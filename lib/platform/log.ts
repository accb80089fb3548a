import { type DestinationStream, destination, type Logger, pino, stdSerializers, stdTimeFunctions } from "pino";
import type { Settings } from "./settings";

const HIDDEN = "[hidden]";
const SECRET_FIELDS = ["password", "token", "secret", "authorization", "cookie", "headers"];

/** Removes the install's own secrets, and the password of any address, from a line of text. */
function withoutSecrets(line: string, settings: Settings): string {
  const { secretKey, metricsToken, heartbeatUrl, databaseUrl, smtpUrl, smtpOAuth, oidc } = settings;
  return [
    secretKey,
    metricsToken,
    heartbeatUrl,
    databaseUrl,
    smtpUrl,
    smtpOAuth?.clientSecret,
    smtpOAuth?.refreshToken,
    oidc?.clientSecret,
  ]
    .reduce<string>(
      (text, secret) => (secret ? text.replaceAll(JSON.stringify(secret).slice(1, -1), HIDDEN) : text),
      line,
    )
    .replace(/(?<=:\/\/)[^\s/"\\]+@/g, `${HIDDEN}@`);
}

/** JSON lines on standard error, which leaves standard output to a command's answer. */
export function createLogger(settings: Settings, stream: DestinationStream = destination(2)): Logger {
  return pino(
    {
      level: settings.logLevel,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      serializers: { err: describeError, error: describeError },
      redact: { paths: SECRET_FIELDS.flatMap((name) => [name, `*.${name}`]), censor: HIDDEN },
      hooks: { streamWrite: (line) => withoutSecrets(line, settings) },
    },
    stream,
  );
}

// Drivers hang their connection, query values and all, on an error; only these parts are safe to keep.
function describeError(error: unknown): unknown {
  if (!(error instanceof Error)) return error;
  const { type, message, stack, code } = stdSerializers.err(error);
  return { type, message, stack, code };
}
