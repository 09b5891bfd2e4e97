import type { OwlError } from '../../errors.js';
import type { Card } from '../../machine/card.js';
import type { Choice } from '../../operations/decisions/choices.js';
import type { ResultOf } from '../../operations/operation.js';
import type { views } from '../views.js';

export type Views = typeof views;
export type InputOf<Name extends keyof Views> = Parameters<Views[Name]['run']>[1];
export type View<Name extends keyof Views> = ResultOf<Views[Name]>;

export type Fault = Pick<OwlError, 'message' | 'fix'> & { code: string; details?: Record<string, unknown> };
export type Answer<T> = { data: T; fault?: undefined } | { data?: undefined; fault: Fault };

const token = new URLSearchParams(location.search).get('token') ?? '';

const NO_TOKEN: Fault = {
  code: 'no_token',
  message: 'This link lacks the token of the running board.',
  fix: 'Open the whole URL that `owl board` printed. Each start has a new token.',
};
const OFFLINE: Fault = {
  code: 'offline',
  message: 'The board is not answering, so this page may be out of date.',
  fix: 'Run `owl board` again, and open the URL that it prints.',
};

async function request<T>(path: string, init?: RequestInit): Promise<Answer<T>> {
  try {
    const headers = { Authorization: `Bearer ${encodeURIComponent(token)}` };
    const response = await fetch(`/api/${path}`, { ...init, headers });
    if (response.status === 401) return { fault: NO_TOKEN };
    const body = (await response.json()) as T & { error: Fault };
    return response.ok ? { data: body } : { fault: body.error };
  } catch {
    return { fault: OFFLINE };
  }
}

export function read<Name extends keyof Views>(name: Name, input: InputOf<Name>): Promise<Answer<View<Name>>> {
  return request(`${name}?input=${encodeURIComponent(JSON.stringify(input))}`);
}

export function decide(
  name: Choice,
  input: { task: string; step: string; seen: string; reason?: string },
): Promise<Answer<{ action: Card }>> {
  return request(name, { method: 'POST', body: JSON.stringify(input) });
}
