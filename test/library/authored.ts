// Plays the agent and the person on a shipped workflow, with documents that are filled in from their templates.
import fs from 'fs-extra';
import { project } from '../support/project.js';

const found = (id) => ({ Findings: `- ${id} src/app.js:1: an empty name is greeted.` });
const accepted = { verdict: 'accepted' };

/** What each artifact says beyond filler: by section, or in lower case by front matter field. */
const says = {
  correctness: found('C1'),
  tests: found('T1'),
  structure: found('D1'),
  threats: found('T1'),
  code: found('C1'),
  dependencies: found('D1'),
  surface: found('A1'),
  findings: { ...found('F1'), verdict: 'changes_required', highest_severity: 'low' },
  recheck: accepted,
  criteria: { Criteria: '- M1: it starts in a second.' },
  assessment: { recommendation: 'go', confidence: 'high' },
  questions: { Questions: '- Q1: Does it stream?' },
  counter: { Challenges: '- X1: Not before version 5.' },
  perspectives: { Contradictions: '- P1: The two disagree on cost.' },
  research: { Sources: '- S1: README.md', confidence: 'medium' },
  source_check: accepted,
  map: { Trace: 'It starts at src/app.js:1.', Gaps: '- M1: Why one file?' },
  practice: { Conventions: 'Named exports, as at src/app.js:1.', Gaps: '- P1: Who releases it?' },
  onboarding: { Structure: 'It starts at src/app.js:1.' },
  doc_plan: { Items: '- D1 README.md: how to greet.' },
  ideas: { Ideas: '- I1: Cache it.\n- I2: Drop it.\n- I3: Ask first.' },
  further_ideas: { Ideas: [1, 2, 3, 4, 5].map((n) => `- W${n}: Another way.`).join('\n') },
  critique: { Objections: '- C1 (serious): Nobody asked for it.' },
  opportunities: { Opportunities: '- O1: Schools need it more.' },
};

/** The section of an artifact that answers the ids of earlier ones, with the outcome that it gives them. */
const answers = {
  findings: [
    ['Triage', 'duplicate', ['correctness', 'tests', 'structure', 'threats', 'code', 'dependencies', 'surface']],
  ],
  fixes: [['Outcomes', 'fixed', ['findings']]],
  recheck: [['Outcomes', 'closed', ['findings']]],
  assessment: [['Criteria', 'met', ['criteria']]],
  research: [
    ['Questions', 'answered', ['questions']],
    ['Disagreements', 'refuted', ['counter', 'perspectives']],
  ],
  source_check: [['Sources', 'verified', ['research']]],
  onboarding: [['Gaps', 'open', ['map', 'practice']]],
  outcome: [['Outcomes', 'written', ['doc_plan']]],
  choice: [['Outcomes', 'parked', ['ideas', 'further_ideas']]],
  answers: [['Answers', 'accepted', ['critique', 'opportunities']]],
};

const idsOf = (key) => Object.values(says[key]).flatMap((text) => text.match(/(?<=^- )[A-Z]\d/gm) ?? []);

let drafts = 0;

/** Writes a bundle's outputs. `changes` replaces sections and fields. */
export function author({ inputs, outputs }, changes = {}) {
  for (const { key, path, template } of outputs) {
    const answered = (answers[key] ?? []).map(([section, outcome, earlier]) => {
      const ids = earlier.filter((name) => inputs[name]).flatMap(idsOf);
      return [section, ids.map((id) => `- ${id}: ${outcome}, as the code shows.`).join('\n') || 'None.'];
    });
    const parts = { summary: `Draft ${++drafts}`, ...says[key], ...Object.fromEntries(answered), ...changes };
    const text = template
      .replace(/^([a-z_]+):.*/gm, (_, field) => `${field}: ${parts[field]}`)
      .replace(/^## (.*)/gm, (heading, section) => `${heading}\n${parts[section] ?? `Words of draft ${drafts}.`}\n`);
    fs.outputFileSync(path, text);
  }
}

/** A task on a shipped workflow, in a committed project that has just added it. */
export async function begin(workflow, ...flags) {
  const p = await project({ files: { 'README.md': '# Sample\n', 'src/app.js': 'export const greet = String;\n' } });
  p.ok('workflow', 'add', workflow);
  p.commitAll();
  const task = p.ok('task', 'create', 'Greetings', '--workflow', workflow, ...flags).task.id;

  /** Follows the cards through the CLI, to the end or until the step `until` starts. */
  function follow({ until, work = {} } = {}) {
    const trail = [];
    let { action, bundle } = p.ok('next', task, '--start');
    while (action.kind !== 'done' && !(until && action.step_id === until)) {
      const step = action.step_id;
      const [name, ...args] = {
        dispatch_step: [step, 'step', 'complete', task, step, '--next'],
        dispatch_judge: [
          'judge',
          'step',
          'verdict',
          task,
          step,
          '--verdict=pass',
          '--confidence=high',
          '--reviewed=all',
        ],
        await_approval: ['person', 'approve', task, step, '--next'],
      }[action.kind];
      if (name === step) {
        author(bundle);
        work[step]?.(bundle);
      }
      trail.push(name);
      const result = p.ok(...args);
      ({ action, bundle } = name === 'judge' ? p.ok('next', task, '--start') : result);
    }
    return { trail: trail.join(' '), bundle };
  }

  /** Hands in a step with `changes` to its documents. */
  function handIn(bundle, changes) {
    author(bundle, changes);
    return p.owl('step', 'complete', task, bundle.step.id, '--next');
  }

  /** What differs from the last commit, outside Owl's own folders. */
  const changed = () =>
    p
      .git('ls-files', '--modified', '--others', '--exclude-standard', '--', '.', ':!tasks', ':!.owl')
      .split('\n')
      .filter(Boolean);

  return { p, task, follow, handIn, changed };
}

export const violationsOf = ({ error }) =>
  error.details.violations.map(({ type, id, section }) => [type, id ?? section].filter(Boolean).join(' '));
