// A view's link is the URL's fragment, so every link keeps the token that comes before it.
import { useEffect, useState } from 'preact/hooks';

export type Query = Record<string, string | undefined>;

export function linkTo(path: string[], query: Record<string, string | number | undefined> = {}): string {
  const pairs = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return `#/${path.join('/')}${pairs.length ? `?${new URLSearchParams(pairs).toString()}` : ''}`;
}

/** For typing and sliding, which should not fill the browser's history. */
export const replaceWith = (link: string) => location.replace(link);

/** A whole number from 1 up, or else nothing. */
export const numberIn = (text: string | undefined) => (/^[1-9]\d{0,8}$/.test(text ?? '') ? Number(text) : undefined);

export function useRoute(): { path: string[]; query: Query } {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = () => setHash(location.hash);
    addEventListener('hashchange', follow);
    follow();
    return () => removeEventListener('hashchange', follow);
  }, []);
  const [path = '', ...query] = hash.slice(1).split('?');
  return { path: path.split('/').filter(Boolean), query: Object.fromEntries(new URLSearchParams(query.join('?'))) };
}
