import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { shipmentOf } from '../../src/project/shipped.js';
import { author, begin, violationsOf } from './authored.js';

describe('a reading workflow', () => {
  it.each([
    ['review', 'depth=thorough', 'find_bugs probe_tests weigh_design confirm present'],
    [
      'security',
      'lens=all',
      'set_scope person model_threats audit_code audit_dependencies map_surface rate_risks judge present',
    ],
    ['assess', '', 'set_criteria person measure judge present'],
    ['research', 'depth=quick', 'answer present'],
    ['research', 'depth=deep', 'pose_questions gather seek_counter compare_views answer check_sources present'],
    ['onboard', '', 'map_code learn_practice write_guide judge present'],
  ])('%s %s runs to the archive and leaves the project as it was', async (workflow, input, trail) => {
    const { p, task, follow, changed } = await begin(workflow, ...(input ? ['--input', input] : []));
    expect(follow().trail).toBe(trail);
    expect(JSON.stringify(await p.api.listArchive())).toContain(task);
    expect(changed()).toEqual([]);
  });

  it('may write only where it fixes findings, and must say what it did not examine', () => {
    const ids = ['review', 'security', 'assess', 'research', 'onboard'];
    const { files, types } = shipmentOf(ids);
    const steps = ids.flatMap((id) => parse(files.get(`workflows/${id}/workflow.yaml`)).steps);
    const sectionsOf = (type) => parse(files.get(`artifacts/${type}/artifact.yaml`)).validation.required_sections;
    expect(steps.filter(({ writes }) => writes !== 'none').map(({ id }) => id)).toEqual(['fix_findings']);
    expect(types.filter((type) => !sectionsOf(type).includes('Not examined'))).toEqual([
      'findings_fixes',
      'threat_model_scope',
      'assessment_criteria',
      'research_plan',
    ]);
  });
});

describe('review', () => {
  it('refuses a reviewer who edits the code, hides what was left out, or gives a finding no id or place', async () => {
    const { p, follow, handIn } = await begin('review');
    const { bundle } = follow({ until: 'find_bugs' });
    expect(violationsOf(handIn(bundle, { 'Not examined': '' }))).toEqual(['empty_section Not examined']);
    expect(violationsOf(handIn(bundle, { Findings: 'It looks wrong.' }))).toEqual([
      'missing_pattern',
      'missing_pattern',
    ]);
    p.write('src/app.js', 'mended\n');
    expect(handIn(bundle).error.code).toBe('scope_violation');
  });

  it('lets no candidate be dropped, or dismissed without a reason', async () => {
    const { follow, handIn } = await begin('review', '--input', 'depth=thorough');
    const { bundle } = follow({ until: 'confirm' });
    const result = handIn(bundle, { Triage: '- C1: major, as F1\n- T1: dismissed' });
    expect(violationsOf(result).sort()).toEqual(['missing_reason T1', 'uncovered_id D1']);
  });

  it('sends an open finding back to be fixed, and ends when it is closed', async () => {
    const { p, follow, handIn, changed } = await begin('review', '--input', 'mode=fix');
    const fixing = (text) => ({ fix_findings: () => p.write('src/app.js', text) });
    const { bundle } = follow({ until: 'recheck', work: fixing('half\n') });
    const open = { verdict: 'changes_required', Outcomes: '- F1: open, a blank name is still greeted.' };
    expect(handIn(bundle, open).error.code).toBe('gate_failed');
    expect(follow({ work: fixing('whole\n') }).trail).toBe('fix_findings recheck present');
    expect(changed()).toEqual(['src/app.js']);
  });

  it('of sound code needs no recheck', async () => {
    const { follow } = await begin('review', '--input', 'mode=fix');
    const clean = (bundle) =>
      author(bundle, { verdict: 'accepted', Findings: 'No findings.', Triage: 'None.', Outcomes: 'None.' });
    const { trail } = follow({ work: { find_bugs: clean, confirm: clean, fix_findings: clean } });
    expect(trail).toBe('find_bugs confirm fix_findings present');
  });
});

it.each([
  ['review', 'confirm', { Triage: '- C1: major, as F1', verdict: 'accepted_with_followups' }, 'C1'],
  ['assess', 'measure', { Criteria: '- M1: unmet, it takes a minute.', recommendation: 'go' }, 'M1'],
  ['research', 'check_sources', { Sources: '- S1: unsupported, it says no such thing.', verdict: 'accepted' }, 'S1'],
])('%s refuses a verdict of %s that is kinder than its entries', async (workflow, until, changes, id) => {
  const { follow, handIn } = await begin(workflow);
  expect(violationsOf(handIn(follow({ until }).bundle, changes))).toContain(`contradicted_field ${id}`);
});

it('research has every source checked', async () => {
  const { follow, handIn } = await begin('research');
  const answer = (bundle) => author(bundle, { Sources: '- S1: README.md\n- S2: src/app.js' });
  const { bundle } = follow({ until: 'check_sources', work: { answer } });
  expect(violationsOf(handIn(bundle))).toEqual(['uncovered_id S2']);
});

it('onboard publishes its guide when asked to', async () => {
  const { follow, changed } = await begin('onboard', '--input', 'depth=quick', '--input', 'keep=docs');
  expect(follow().trail).toBe('write_guide judge publish present');
  expect(changed()).toEqual(['docs/onboarding/greetings.md']);
});
