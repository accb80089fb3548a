/** Undefined for text that is not JSON, which a schema then refuses like any other wrong answer. */
export function parsedJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
