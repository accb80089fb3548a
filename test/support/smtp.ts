import type { AddressInfo } from "node:net";
import { type ParsedMail, simpleParser } from "mailparser";
import { SMTPServer, type SMTPServerOptions } from "smtp-server";

/** `recipients` is the envelope; `raw` is the message as it came. */
export type ReceivedMail = ParsedMail & { recipients: string[]; raw: string; receivedAt: number };

function smtpError(responseCode: number) {
  return Object.assign(new Error(responseCode >= 500 ? "Mailbox unavailable" : "Try again later"), { responseCode });
}

/** Greets at once. SMTPServer waits 100 ms first, to catch clients that talk too soon. */
class PromptServer extends SMTPServer {
  connect(...socket: unknown[]) {
    super.connect(...socket);
    const connection = [...this.connections].at(-1);
    connection.connectionReady();
    connection.connectionReady = () => {};
  }
}

/** A real SMTP server on loopback that keeps what it receives. */
export async function startSmtp(options: SMTPServerOptions = {}) {
  const messages: ReceivedMail[] = [];
  const refusals = new Map<string, number>();
  let afterData: (mail: ReceivedMail) => unknown = () => undefined;
  let server: SMTPServer | undefined;
  let port = 0;

  async function start() {
    if (server) return;
    const starting = new PromptServer({
      noDelay: true,
      disabledCommands: ["AUTH", "STARTTLS"],
      disableReverseLookup: true,
      closeTimeout: 1,
      onRcptTo({ address }, _session, done) {
        const code = refusals.get(address) ?? refusals.get("*");
        done(code ? smtpError(code) : undefined);
      },
      async onData(stream, session, done) {
        const recipients = session.envelope.rcptTo.map(({ address }) => address);
        const raw = Buffer.concat(await stream.toArray());
        const parsed = await simpleParser(raw, { skipTextToHtml: true });
        const mail = { ...parsed, recipients, raw: raw.toString(), receivedAt: Date.now() };
        messages.push(mail);
        const code = await afterData(mail);
        if (typeof code !== "number") return done();
        messages.splice(messages.indexOf(mail), 1);
        done(smtpError(code));
      },
      ...options,
    });
    // A client that is killed resets its connection, which is no fault of this server.
    starting.on("error", () => {});
    await new Promise<void>((resolve, reject) => {
      starting.once("error", reject);
      starting.listen(port, "127.0.0.1", resolve);
    });
    port = (starting.server.address() as AddressInfo).port;
    server = starting;
  }

  async function stop() {
    const stopping = server;
    server = undefined;
    if (stopping) await new Promise<void>((resolve) => stopping.close(resolve));
  }

  await start();
  return {
    url: `smtp://127.0.0.1:${port}`,
    messages,
    to: (address: string) => messages.filter((mail) => mail.recipients.includes(address)),
    /** Answers RCPT TO for that address, or for everyone with "*", with the code. */
    refuse: (address = "*", code = 550) => void refusals.set(address, code),
    accept: (address = "*") => void (address === "*" ? refusals.clear() : refusals.delete(address)),
    /** Runs once a message is stored and before the answer: return a code to refuse it, or a promise to hang. */
    onData(hook: typeof afterData = () => undefined) {
      afterData = hook;
    },
    /** `start` after `stop` listens on the same port. */
    stop,
    start,
    close: stop,
  };
}

export type Smtp = Awaited<ReturnType<typeof startSmtp>>;
