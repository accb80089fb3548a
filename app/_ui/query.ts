import { storable } from "@/lib/platform/words";

type SearchParams = Promise<Record<string, string | string[] | undefined>>;
export type Query = Record<string, string | undefined>;

/** What Next gives a page. `Name` is the part of its address in brackets. */
export interface PageProps<Name extends string = never> {
  params: Promise<Record<Name, string>>;
  searchParams: SearchParams;
}

/** One storable value for each name; empty ones are left out. */
export async function readQuery(searchParams: SearchParams): Promise<Query> {
  const entries = Object.entries(await searchParams).map(([name, value]) => {
    const first = Array.isArray(value) ? value[0] : value;
    return [name, first ? storable(first) : undefined];
  });
  return Object.fromEntries(entries);
}

export function hrefWith(path: string, query: Record<string, string | number | null | undefined>): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value || value === 0 ? [[name, String(value)]] : []));
  return given.length === 0 ? path : `${path}?${new URLSearchParams(given)}`;
}
