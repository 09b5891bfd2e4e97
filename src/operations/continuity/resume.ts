import { bareCard, type Card } from '../../machine/card.js';
import { isClosed } from '../../machine/state.js';
import { portable } from '../../project/containment.js';
import { pathOf } from '../engine/artifact-files.js';
import { checkClaim, isOthers, leaseHeld, upkeepClaim } from '../engine/claims.js';
import { boundId, currentId } from '../engine/current.js';
import { loadTask, unlessBroken } from '../engine/load.js';
import { nextCard } from '../engine/next-card.js';
import type { Task } from '../engine/task.js';
import { task } from '../fields.js';
import { invalid, operation } from '../operation.js';
import type { Session } from '../session.js';
import next from '../tasks/next.js';
import { type Cut, fit } from './fit.js';
import { handoffsIn, type Saved, saveHandoff } from './handoff-files.js';
import { HANDOFFS } from './handoff-folder.js';
import { type Differences, differencesOf, knownOf } from './knowledge.js';

/** Under 4 KB, with room for what a front wraps around a result. */
const MOST_BYTES = 3980;

export interface Resumption {
  action: Card;
  task?: { id: string; title: string; workflow: string; status: string; progress: string; steps: string[] };
  /** The task's folder, to which `artifacts` and `unreadable` are relative. */
  folder?: string;
  artifacts?: string[];
  last_failure?: string;
  repository?: { branch?: string; commit?: string; changed_files: string[] };
  handoff?: ReturnType<typeof notesOf>;
  differences?: Differences;
  /** Where no handoff waits: the command that shows the last one that was filed. */
  earlier?: string;
  unreadable?: string[];
  cut?: Cut;
}

const waitingIn = (saved: Saved[]) => saved.filter(({ handoff }) => !handoff.filed);

/** A fresh clone has no current task, and a handoff that came with it says best where to go on. */
async function unnamedTask(session: Session): Promise<string | undefined> {
  const { store } = session;
  const isFree = async (id: string) => !isOthers(session, await store.claim(id));
  const id = currentId(session);
  const current = id ? await unlessBroken(loadTask(session, id)) : undefined;
  if (current?.summary.status === 'open' && waitingIn(handoffsIn(current.stored.folder).saved).length > 0) return id;
  if (current?.summary.status === 'open' && (await isFree(current.id))) return id;
  let newest: { id: string; name: string } | undefined;
  for (const id of await store.openWith(HANDOFFS)) {
    const stored = await unlessBroken(store.load(id));
    const [waiting] = stored ? waitingIn(handoffsIn(stored.folder).saved) : [];
    if (waiting && waiting.name > (newest?.name ?? '') && (await isFree(id))) newest = { id, name: waiting.name };
  }
  return newest?.id;
}

/** Several handoffs read as one, with the newest notes first. */
function notesOf({ name, handoff: { at, by } }: Saved, all: Saved[], filed: boolean) {
  const gathered = (key: 'decisions' | 'gaps' | 'questions') => [
    ...new Set(all.flatMap(({ handoff }) => handoff[key])),
  ];
  return {
    name,
    at,
    by,
    count: all.length,
    filed,
    summaries: all.flatMap(({ handoff }) => handoff.summary ?? []),
    decisions: gathered('decisions'),
    gaps: gathered('gaps'),
    questions: gathered('questions'),
  };
}

/** The mark is the same in every clone, so two that file one handoff merge cleanly. */
async function fileAway({ session, id }: Task, used: Saved[]): Promise<void> {
  await session.store.transact(async (transaction) => {
    await checkClaim(session, id);
    const { folder } = await session.store.load(id);
    for (const { name, handoff } of used)
      saveHandoff(transaction, folder, { name, handoff: { filed: true, ...handoff } });
  });
  await upkeepClaim(session, id, false);
}

async function heldCard({ session, id }: Task): Promise<Card | undefined> {
  const claim = await session.store.claim(id);
  if (!claim || !isOthers(session, claim)) return undefined;
  const { code, message } = leaseHeld(claim);
  const why = `${message} Pass its token with --token, or take other work.`;
  return { ...bareCard('stop_blocked', id, why, 'owl task claim --next'), blocker: code };
}

async function resume(task: Task, { since, full, keep }: { since?: string; full?: boolean; keep?: boolean }) {
  const { id, summary, stored } = task;
  const { saved, unreadable } = handoffsIn(stored.folder);
  if (since !== undefined && !saved.some(({ name }) => name === since))
    throw invalid(`${id} has no readable handoff "${since}".`, `owl resume ${id} --keep`);
  const shown = since === undefined ? waitingIn(saved) : saved.filter(({ name }) => name >= since);
  const [newest] = shown;
  const held = await heldCard(task);
  const action = held ?? (await nextCard(task));
  const files = !keep && !held && since === undefined && !isClosed(task.context);
  const now = await knownOf(task);
  const step = action.task_id === id ? action.step_id : null;
  const whole: Resumption = {
    task: {
      id,
      title: summary.title,
      workflow: summary.workflow,
      status: summary.status,
      progress: `${summary.progress.done} of ${summary.progress.total} steps`,
      steps: Object.entries(summary.at).map((pair) => pair.join(': ')),
    },
    folder: stored.folder,
    artifacts: Object.keys(now.artifacts).map((key) => portable(stored.folder, pathOf(task, key))),
    last_failure: step ? task.context.steps[step]?.failure?.message : undefined,
    repository: now.changed_files && {
      branch: now.branch,
      commit: now.commit?.slice(0, 10),
      changed_files: now.changed_files,
    },
    handoff: newest && notesOf(newest, shown, files || waitingIn(shown).length === 0),
    differences: newest && (await differencesOf(task, newest.handoff.known, now)),
    earlier: !newest && saved[0] ? `owl resume ${id} --since ${saved[0].name}` : undefined,
    unreadable: unreadable.length > 0 ? unreadable : undefined,
    action,
  };
  const rest = `owl resume ${id} --full${newest ? ` --since ${shown.at(-1)?.name ?? ''}` : ''}`;
  const result = full ? whole : (fit(whole, MOST_BYTES, rest) ?? pointerTo(id, rest));
  if (files && newest) await fileAway(task, shown);
  return result;
}

/** For a task whose ids and paths alone are too long. */
function pointerTo(id: string, rest: string): Resumption {
  const action = bareCard('dispatch_step', id, 'Not even the ids and paths fit in 4 KB.', rest);
  return { action, cut: { fields: { '*': 'left out' }, rest } };
}

export default operation({
  summary: 'Show in at most 4 KB what a fresh session needs, with one next action.',
  description:
    'It shows the handoffs that wait, names what has changed since, and files them away. The task and the repository outrank a handoff.',
  access: 'works',
  input: {
    task: { ...task, about: "A task's id. The default is the current task, or else the one with the newest handoff." },
    keep: { type: 'boolean', about: 'Do not file the handoffs away.' },
    since: { type: 'string', about: "A handoff's name: show it and all later ones, filed or not, and change nothing." },
    full: { type: 'boolean', about: 'Cut nothing, whatever the size.' },
  },
  async run(session, input): Promise<Resumption> {
    const id = input.task ?? boundId(session) ?? (await unnamedTask(session));
    if (id !== undefined) return resume(await loadTask(session, id), input);
    const { action } = await next.run(session, {});
    return action.task_id ? resume(await loadTask(session, action.task_id), input) : { action };
  },
});
