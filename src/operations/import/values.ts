// Ruby Owl checked few of its files, so any value may have any form.
import { OwlError } from '../../errors.js';

export type Loose = Record<string, unknown>;

export const isMap = (value: unknown): value is Loose =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const mapOf = (value: unknown): Loose => (isMap(value) ? value : {});

export const listOf = (value: unknown): unknown[] => (value === undefined || value === null ? [] : [value].flat());

export function textOf(value: unknown): string | undefined {
  const isScalar = typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean';
  return isScalar && value !== '' ? String(value) : undefined;
}

export const textsOf = (value: unknown): string[] => [...new Set(listOf(value).flatMap((item) => textOf(item) ?? []))];

export const dig = (value: unknown, ...keys: string[]): unknown => keys.reduce((at, key) => mapOf(at)[key], value);

const TIME = /^(\d{4}-\d\d-\d\d)(?:[Tt ]+(\d\d:\d\d:\d\d(?:\.\d{1,3})?)\d*\s*(?:Z|UTC|([+-]\d\d):?(\d\d)?)?)?$/;

/** ISO 8601, or a time as Ruby writes it, such as `2026-05-01 10:00:00.000000000 +03:00`. Without a zone it is UTC. */
export function timeOf(value: unknown): string | undefined {
  const [, date, time = '00:00:00', hours, minutes = '00'] = TIME.exec(textOf(value) ?? '') ?? [];
  const moment = Date.parse(`${date ?? ''}T${time}${hours ? `${hours}:${minutes}` : 'Z'}`);
  return Number.isNaN(moment) ? undefined : new Date(moment).toISOString();
}

export const unconvertible = (message: string): OwlError => new OwlError('import_failed', message);
