export { type Dropped, type Grounds, groundsCodec, INVITATION_ENDED, lapseOf, RECIPIENT_REMOVED } from "./grounds";
export type { Block, Letter, Link, Row, Tone } from "./letter";
export { letterHtml } from "./letter-html";
export { codeText, leadOf, letterText, rowText } from "./letter-text";
export { createMessage, type Mail, type MailBody, openMail, queueMail } from "./queue";
export { dropUndelivered, retireRecipient } from "./withdraw";
