// What goes wrong on the way to the database, in words that hold no part of its URL.
import pg from 'pg';
import { OwlError } from '../../errors.js';

/** By SQLSTATE, or by its class. */
const UNREACHABLE: Record<string, string> = {
  '08': 'the connection broke',
  '57P': 'the server is shutting down or starting up',
  '53300': 'the server has no connection to spare',
  '25P03': 'the server ended a transaction that stood still',
  '25006': 'the server takes no writes at present',
  ECONNREFUSED: 'nothing listens at its address',
  ENOENT: 'nothing listens at its address',
  ENOTFOUND: 'its host is unknown',
  EAI_AGAIN: 'its host is unknown',
};
const REFUSED: Record<string, string> = {
  '28P01': 'the user or password was not accepted',
  '28000': 'the server does not admit this user from here, or only with TLS or a client certificate',
  '3D000': 'the database does not exist',
  '3F000': 'the user has no schema to make tables in',
  '42501': 'the user lacks a privilege, such as that to make tables',
};
/** A lock that was held too long, a deadlock, or the same row added twice at once. */
const CONTENDED = ['55P03', '40', '23505'];

const reasonIn = (reasons: Record<string, string>, code: string) =>
  Object.entries(reasons).find(([start]) => code.startsWith(start))?.[1];

export const refused = (reason: string, fix?: string) =>
  new OwlError('store_refused', `OWL_DATABASE_URL cannot be used: ${reason}.`, { fix });

const TRUST = "Give the server's authority, or its self-signed certificate, as sslrootcert=<file>.";

function tlsFault({ code = '', message, syscall }: NodeJS.ErrnoException): OwlError | undefined {
  if (syscall === 'open' || code === 'EISDIR')
    return refused('a certificate or key that it names cannot be read', "Give the file's absolute path.");
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID')
    return refused("the server's certificate is for another name", 'Use the host name that the certificate has.');
  if (/^ERR_(O?SSL|TLS)/.test(code))
    return refused(`TLS could not be set up (${code})`, 'Check sslcert and sslkey, and what the server accepts.');
  if (/CERT|SIGNATURE|^INVALID_(CA|PURPOSE)$/.test(code))
    return refused(`the server's certificate was not accepted (${code})`, TRUST);
  if (message.includes('sslmode=verify-ca')) return refused('its sslmode needs sslrootcert', TRUST);
  return message.includes('not support SSL') ? refused('it asks for TLS, and the server has none') : undefined;
}

export function faultOf(error: unknown): OwlError {
  if (error instanceof OwlError) return error;
  const { code = '', message } = error as NodeJS.ErrnoException;
  const refusal = reasonIn(REFUSED, code);
  if (refusal) return refused(refusal);
  if (CONTENDED.some((start) => code.startsWith(start)))
    return new OwlError('busy', 'Another process holds or has just changed what this command needs.');
  const reason = reasonIn(UNREACHABLE, code);
  // Servers and poolers quote the names of databases and users.
  if (!reason && error instanceof pg.DatabaseError)
    return new OwlError('io_error', `The database reported an error: ${message.replace(/".*"/, '"…"')}`, {
      details: { sqlstate: code },
    });
  const insecurity = tlsFault(error as NodeJS.ErrnoException);
  if (insecurity) return insecurity;
  if (message.startsWith('SASL')) return refused('the password is missing, or was not accepted');
  if (error instanceof TypeError || error instanceof URIError || error instanceof RangeError)
    return refused('it is malformed', 'Percent-encode any of / ? # @ % in the user and the password.');
  const why = reason ?? (/timeout/i.test(message) ? 'it did not answer in time' : 'the connection broke');
  return new OwlError('store_unreachable', `The database in OWL_DATABASE_URL is out of reach: ${why}.`);
}
