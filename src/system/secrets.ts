import { closeSync, lstatSync, openSync, readSync } from 'node:fs';
import { basename } from 'node:path';

const SAMPLE = /[._-](example|sample|template|dist|defaults?|schema)\b/i;
const SECRET_NAME =
  /^(\.env(\..+)?|.+\.env|\.envrc|\.dev\.vars|[._]netrc|\.pgpass|\.pypirc|\.htpasswd|\.git-credentials|credentials(\.json)?|secrets?\.(json|ya?ml|toml)|id_(rsa|dsa|ecdsa|ed25519)(_\w+)?|.+\.(p12|pfx|jks|keystore|ppk|tfstate))$/i;
/** A key's header with key material after it, an npm token, or an AWS secret. Code that only mentions one passes. */
const SECRET_TEXT =
  /^-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----\r?$|PRIVATE KEY-----(\\r)?\\n[A-Za-z0-9+/]{20}|:_authToken=[\w-]{20}|^aws_secret_access_key\s*=\s*[\w/+]{20}/m;

export function looksSecret(path: string): boolean {
  const name = basename(path);
  if (SECRET_NAME.test(name) && !SAMPLE.test(name)) return true;
  if (!lstatSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  const start = Buffer.allocUnsafe(64 * 1024);
  const file = openSync(path, 'r');
  try {
    return SECRET_TEXT.test(start.toString('latin1', 0, readSync(file, start)));
  } finally {
    closeSync(file);
  }
}

/** A patch without the files whose lines show a secret. One that was deleted is no longer on disk to be recognised. */
export function withoutSecrets(patch: string): string {
  return patch
    .split(/^(?=diff --git )/m)
    .map((part) =>
      SECRET_TEXT.test(part.replace(/^[ +-]/gm, ''))
        ? `${part.slice(0, part.indexOf('\n'))}\n[left out: it looks like a secret]\n`
        : part,
    )
    .join('');
}
