import { describe, expect, it } from 'vitest';
import { readDecomposition } from '../../src/artifact/decomposition.js';
import { checkArtifactType } from '../../src/artifact/definition.js';
import { reportType } from '../../src/artifact/report.js';
import { describeRules, requiredSections } from '../../src/artifact/type.js';
import { validateArtifact } from '../../src/artifact/validate.js';
import { faults, read, shipped } from './fixtures.js';

const ofFeature = ['brief', 'design', 'plan', 'verification', 'review'];
const types = [...[...ofFeature, 'decomposition'].map(shipped), reportType];

const fill = (template: string) =>
  template
    .replace(/^## .*/gm, '$&\nReal words.')
    .replace(/<\w.*?>/g, 'real words')
    .replace(/^status:$/m, 'status: passed')
    .replace(/^verdict:$/m, 'verdict: accepted');

describe.each(types)('the shipped $definition.id type', (type) => {
  it('has a sound definition', () => {
    expect(checkArtifactType(type.definition)).toEqual([]);
  });

  it('refuses each section of its untouched template', () => {
    const sections = validateArtifact(type.template, type).violations.flatMap(({ section }) => section ?? []);
    expect(sections).toEqual(requiredSections(type));
  });

  it('takes its template once filled in', () => {
    expect(faults(fill(type.template), type, { completing: true })).toEqual([]);
  });
});

describe('the shipped content', () => {
  it.each([
    ['review', 'verdict', 'accepted'],
    ['verification', 'status', 'passed'],
  ])('gives a %s no %s by default', (id, field, value) => {
    const type = shipped(id);
    const undecided = fill(type.template).replace(`${field}: ${value}`, `${field}:`);
    expect(type.template).toContain(`\n${field}:\n`);
    expect(validateArtifact(undecided, type).violations).toMatchObject([{ field }]);
  });

  it('makes no child of the untouched decomposition', () => {
    expect(readDecomposition(shipped('decomposition').template).violations).toMatchObject([{ type: 'invalid_child' }]);
  });

  it("keeps a feature task's prompts, templates and rules within 9,000 bytes", () => {
    const steps = 'brief.feature design plan implement review_code merge_docs archive commit_push'.split(' ');
    const texts = [
      ...steps.map((step) => read(`machines/feature/${step}.context.md`)),
      ...ofFeature.map(shipped).flatMap((type) => [type.template, ...describeRules(type)]),
    ];
    expect(Buffer.byteLength(texts.join('\n'))).toBeLessThanOrEqual(9000);
  });
});
