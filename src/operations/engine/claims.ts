import { OwlError } from '../../errors.js';
import { hashText } from '../../hash.js';
import type { Claim } from '../../store/store.js';
import type { Session } from '../session.js';

export const isOwn = ({ token }: Session, claim: Claim) => token !== undefined && hashText(token) === claim.token_hash;

export const isOthers = (session: Session, claim: Claim | undefined): boolean =>
  claim !== undefined && claim.is_live && !isOwn(session, claim);

export function leaseHeld({ task_id, by, expires_at }: Claim): OwlError {
  return new OwlError('lease_held', `${task_id} is claimed by ${by} until ${expires_at}.`, {
    details: { task_id, by, expires_at },
  });
}

/** Refuses a change to a task that another agent holds, or one made with a token that has been taken over. */
export async function checkClaim(session: Session, id: string): Promise<Claim | undefined> {
  const claim = await session.store.claim(id);
  if (session.isDecision || (claim && isOwn(session, claim))) return claim;
  if (claim && isOthers(session, claim)) throw leaseHeld(claim);
  if (session.token?.startsWith(`${id}.`))
    throw new OwlError('lease_lost', `This token no longer holds ${id}.`, { details: { task_id: id } });
  return claim;
}

/** Working renews a claim, and finishing ends it. */
export async function upkeepClaim(session: Session, id: string, finished: boolean): Promise<void> {
  const claim = await session.store.claim(id);
  if (!claim || !(finished || isOwn(session, claim))) return;
  try {
    await session.store.changeClaim(id, (present) => {
      if (finished) return undefined;
      return present && isOwn(session, present) ? { ...present } : present;
    });
  } catch (error) {
    // An agent's sandbox may keep git's folder read-only. Its work is saved all the same.
    if (!['EROFS', 'EACCES', 'EPERM'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
  }
}

/** Keeps the session's claim alive through work that may outlast it. */
export async function holdingClaim<T>(session: Session, id: string, work: () => Promise<T>): Promise<T> {
  const claim = await session.store.claim(id);
  if (!claim || !isOwn(session, claim)) return work();
  let renewal = upkeepClaim(session, id, false);
  const renew = () => (renewal = renewal.then(() => upkeepClaim(session, id, false)).catch(() => undefined));
  await renewal;
  const timer = setInterval(() => void renew(), Math.min(claim.ttl_seconds * 300, 60_000));
  try {
    return await work();
  } finally {
    clearInterval(timer);
    await renewal;
  }
}
