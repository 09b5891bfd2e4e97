import type { Bundle } from '../../operations/engine/bundle.js';
import type { JudgeBundle } from '../../operations/engine/judge-bundle.js';
import { UNLIMITED } from '../../workflow/workflow.js';
import { columns, lines, paragraphs, section } from './layout.js';

export const attemptsText = (used: number, max = UNLIMITED) =>
  `Attempts used: ${used}${max < UNLIMITED ? ` of ${max}` : ''}.`;

export function failureText({
  message,
  findings,
  output,
  artifacts,
  advice,
}: Partial<NonNullable<Bundle['last_failure']>>): string {
  return lines(
    message,
    findings?.map((finding) => `- ${finding}`),
    artifacts?.map((path) => `See ${path}`),
    output,
    advice && `Advice: ${advice}`,
  );
}

function judgeText({ context, criteria, artifacts, diff, workdir, command }: JudgeBundle): string {
  return paragraphs(
    context,
    section('Criteria', criteria),
    `The code is in ${workdir}`,
    artifacts.map(({ key, path, body }) =>
      section(`Artifact ${key}: ${path}`, body ?? 'Too long to show. Read the file.'),
    ),
    section('Changed files', lines(diff.files, diff.unchecked)),
    section(`Diff${diff.truncated ? ', cut short' : ''}`, diff.patch),
    section('Give the verdict with', command),
  );
}

function stepText({
  context,
  overlays,
  step,
  workdir,
  uses,
  language,
  inputs,
  outputs,
  last_failure,
  attempts,
  task,
}: Bundle): string {
  const languages =
    Object.values(language).some((code) => code !== 'en') &&
    `Talk in ${language.communication}. Write artifacts in ${language.artifacts}, and docs in ${language.docs}.`;
  return paragraphs(
    context,
    overlays.map(({ source, body }) => section(`From ${source}`, body)),
    lines(
      languages,
      task.inputs &&
        `Inputs: ${Object.entries(task.inputs)
          .map(([name, value]) => `${name}=${value}`)
          .join(', ')}`,
      workdir && `Work in ${workdir}`,
      uses?.skill && `Use the skill ${uses.skill}: ${uses.path ?? ''}`,
      step.writes?.includes('**') === false &&
        (step.writes.length ? `You may change only: ${step.writes.join(', ')}` : 'Change no file of the project.'),
      step.protect && `You may not change: ${step.protect.join(', ')}`,
      attempts && attemptsText(attempts.used, attempts.max),
    ),
    last_failure && section(`To mend, from step ${last_failure.step}`, failureText(last_failure)),
    section('Read', columns(Object.entries(inputs))),
    outputs.map(({ key, path, rules, template, optional, exists }) =>
      section(
        `${exists ? 'Bring up to date' : 'Write'} ${key}${optional ? ' (optional)' : ''}: ${path}`,
        lines(rules, section('Template', template)),
      ),
    ),
  );
}

export function bundleText(bundle: Bundle | JudgeBundle): string {
  return paragraphs(
    `# ${bundle.task.title} (${bundle.task.id}): ${bundle.step.id}`,
    'criteria' in bundle ? judgeText(bundle) : stepText(bundle),
  );
}
