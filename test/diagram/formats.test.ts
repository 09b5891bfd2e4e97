import { join } from 'node:path';
import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { diagramOf, draw } from '../../src/machine/diagram/draw.js';
import { buildWorkflow } from '../../src/workflow/workflow.js';
import { repositoryRoot } from '../support/project.js';
import { readDot, readMermaid, readSvg } from './readers.js';
import { awkward, awkwardTexts, release, workflowOf } from './workflows.js';

const machines = join(repositoryRoot, 'machines');
const shipped = fs
  .readdirSync(machines)
  .map((id) => join(machines, id, 'workflow.yaml'))
  .filter((path) => fs.existsSync(path))
  .map((path) => parse(fs.readFileSync(path, 'utf8')));

const readers = { mermaid: readMermaid, dot: readDot, svg: readSvg, text: (text) => ({ lines: text.split('\n') }) };
const read = async (workflow, format, states) => readers[format](await draw(workflow, { format, states }));

/** Where a line breaks is up to each format. */
const unbroken = (lines) => lines.join('').replace(/[\s│]/g, '');

describe.each([false, true])('with states %s', (states) => {
  test.each([...shipped, release, awkward])(
    'Mermaid and Graphviz find every box and arrow of $id',
    async (definition) => {
      const workflow = buildWorkflow(definition);
      const { regions } = diagramOf(workflow, { states });
      const arrows = regions.flatMap(({ boxes, arrows }) =>
        arrows.map(({ from, to }) => [from, to].map((id) => boxes.find((box) => box.id === id).name).join('>')),
      );
      for (const format of ['mermaid', 'dot']) {
        const { lines, edges } = await read(workflow, format, states);
        expect(edges.toSorted()).toEqual(arrows.toSorted());
        for (const { id } of definition.steps) expect(unbroken(lines)).toContain(id);
      }
    },
  );

  test.each(Object.keys(readers))('titles, questions and patterns stay text in %s', async (format) => {
    const found = unbroken((await read(buildWorkflow(awkward), format, states)).lines);
    const gates = awkwardTexts.flatMap((text) => [`judgment: ${text}`, `human: ${text}`]);
    const pattern = `/${awkward.steps[1].when.not_matches}/`;
    const titles = [awkward.title, 'one two three ��[31m���', ...awkwardTexts];
    for (const text of states ? titles : [...titles, ...gates, pattern]) expect(found).toContain(unbroken([text]));
  });

  test('no label sets an option of Mermaid or adds an element to it', async () => {
    const { config, elements } = await read(buildWorkflow(awkward), 'mermaid', states);
    expect(config).toEqual({});
    expect([...elements].filter((name) => !/^(svg|style|g|path|rect|text|tspan)$/.test(name))).toEqual([]);
  });

  test('an SVG holds shapes and text, and refers to nothing outside itself', async () => {
    const svg = await draw(buildWorkflow(awkward), { format: 'svg', states });
    const { elements, attributes } = readSvg(svg);
    expect([...elements].sort().join(' ')).toBe('defs g marker path rect style svg text title tspan');
    expect([...attributes].filter((name) => /^on|href|src/.test(name))).toEqual([]);
    expect(svg).not.toMatch(/url\((?!#)|@import|[^\P{Cc}\n]/u);
  });
});

test('blank labels and a very long question are drawn', async () => {
  const steps = [
    { id: 'a', session_type: 'execution', title: ' \n', gates: [{ approve: 'Why? '.repeat(20_000) }] },
    { id: 'b', session_type: 'execution', title: '\u200b', requires: ['a'], gates: [{ judge: ' ' }] },
  ];
  for (const format of Object.keys(readers)) {
    const found = unbroken((await read(workflowOf(steps, { title: '' }), format)).lines);
    expect(found).toContain(`human:${'Why?'.repeat(60)}…`);
  }
});

test('a box in SVG is as wide as a wide script needs, and breaks a line that has no spaces', async () => {
  const drawn = (title) => read(workflowOf([{ id: 'a', session_type: 'execution', title }]), 'svg');
  const cardWidth = ({ document }) => Number(document.querySelector('.fill-card').getAttribute('width'));
  expect(cardWidth(await drawn('設'.repeat(25)))).toBeGreaterThan(25 * 14 + 28);
  expect(cardWidth(await drawn('n'.repeat(25)))).toBeLessThan(25 * 14);

  const long = await drawn('設'.repeat(100));
  const lengths = long.lines.filter((line) => line.includes('設')).map((line) => line.length);
  expect(lengths.reduce((a, b) => a + b)).toBe(100);
  expect(Math.max(...lengths) * 14 + 28).toBeLessThanOrEqual(cardWidth(long));
});
