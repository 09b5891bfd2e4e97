import { statSync } from 'node:fs';
import { OwlError } from '../../errors.js';
import { inside } from '../../project/containment.js';
import { ifPossible, ifPresent } from '../../project/files.js';
import { ensurePrivateFolder } from '../../project/project.js';
import { page } from '../fields.js';
import { operation } from '../operation.js';
import { type Hit, hitOf } from './search/hit.js';
import { IndexFile, writeIndex } from './search/index-file.js';
import { rank } from './search/ranking.js';
import { merged, refresh } from './search/refresh.js';
import { Area, rootsOf } from './search/sources.js';
import { soughtIn } from './search/words.js';

/** Raise it with any change to the index's layout, terms or weights. */
const FORMAT = 1;
/** Up to here, reading the changed files at each search is cheaper than writing the index again. */
const TOLERATED_EFFORT = 100_000;
const MOST_WORDS = 64;

export default operation({
  summary: 'Search tasks, their artifacts, published documents and pattern folders.',
  description: 'Every word must be found. Letter case, accents and punctuation make no difference.',
  access: 'reads',
  input: {
    query: { type: 'string', required: true, about: 'The words to find.' },
    limit: { ...page.limit, about: 'How many to return. The default is 10.' },
    all: page.all,
  },
  async run(session, { query, limit = 10, all }) {
    const sought = soughtIn(query);
    if (sought.length > MOST_WORDS) throw new OwlError('limit_exceeded', `A query has at most ${MOST_WORDS} words.`);
    const roots = await rootsOf(session);
    const { local_state } = session.project.roles;
    const path = inside(local_state, 'search.index');
    const key = JSON.stringify([FORMAT, roots]);
    const index = new IndexFile(path, key);
    let renewed: ReturnType<typeof merged> | undefined;
    try {
      const isNew = index.catalogue.paths.length === 0;
      const changes = await refresh(index.catalogue, roots);
      if (isNew || changes.effort > TOLERATED_EFFORT) renewed = merged(index, changes);

      const matches = rank(sought, index, changes);
      const results: Hit[] = [];
      let total = matches.length;
      for (const match of matches) {
        if (!all && results.length >= limit) break;
        const hit = hitOf(match, index.catalogue, sought, roots.archive);
        if (hit) results.push(hit);
        else total--;
      }
      const missing = roots.areas
        .filter(([folder, area]) => area === Area.pattern && !ifPresent(() => statSync(folder)))
        .map(([folder]) => ({ path: folder, reason: 'settings.search.folders names it, and it does not exist.' }));
      const unread = [...missing, ...changes.unread];
      return { query, results, total, ...(unread.length > 0 && { unread }) };
    } finally {
      index.close();
      // A project that cannot be written to can still be searched.
      ifPossible(() => {
        if (renewed && ensurePrivateFolder(local_state)) writeIndex(path, key, ...renewed);
      });
    }
  },
});
