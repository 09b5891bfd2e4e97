// The small facts that several views show.
import type { View } from './api.js';
import { linkTo } from './route.js';

const TONES: Record<string, string | undefined> = {
  ...{ ready: 'active', running: 'active', acting: 'active', working: 'active', open: 'active' },
  ...{ judging: 'waiting', awaiting_approval: 'waiting', waiting: 'waiting', waived: 'waiting' },
  ...{ done: 'done', passed: 'done', approved: 'done', stopped: 'stopped', failed: 'stopped' },
};

export const toneOf = (status: string) => TONES[status] ?? 'idle';

export const count = (number: number, noun: string) =>
  `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;

export function Status({ of }: { of: string }) {
  return <span class={`status ${toneOf(of)}`}>{of.replace('_', ' ')}</span>;
}

const UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['min', 60_000],
] as const;

export function Ago({ at }: { at: string }) {
  const passed = Date.now() - Date.parse(at);
  const unit = UNITS.find(([, ms]) => passed >= ms);
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()}>
      {unit ? `${Math.floor(passed / unit[1])} ${unit[0]} ago` : 'just now'}
    </time>
  );
}

export function Progress({ done, total }: { done: number; total: number }) {
  return (
    <span class="progress">
      <progress value={done} max={total} aria-label="Steps finished" />
      {done}/{total}
    </span>
  );
}

export function Spent({ spent, budget }: Partial<Pick<View<'dossier'>, 'spent' | 'budget'>>) {
  const { attempts = 0, ms = 0 } = spent ?? {};
  const minutes = Math.floor(ms / 60_000);
  const parts = [
    budget?.attempts
      ? `${attempts} of ${count(budget.attempts, 'failure')}`
      : attempts > 0 && count(attempts, 'failure'),
    budget?.minutes ? `${minutes} of ${budget.minutes} min` : minutes > 0 && `${minutes} min`,
  ];
  return <>{parts.filter(Boolean).join(' · ')}</>;
}

export function TaskLinks({ tasks }: { tasks: { id: string; title: string }[] }) {
  return (
    <>
      {tasks.map(({ id, title }, at) => (
        <>
          {at > 0 && ', '}
          <a href={linkTo(['tasks', id])}>
            <bdi>{title}</bdi>
          </a>
        </>
      ))}
    </>
  );
}

/** As an image, a drawing can run no script, whatever its text holds. */
export function Diagram({ svg, alt, wide }: { svg: string; alt: string; wide?: boolean }) {
  return (
    <div class={`diagram ${wide ? 'wide' : ''}`} tabIndex={wide ? 0 : undefined}>
      <img src={`data:image/svg+xml,${encodeURIComponent(svg.replace(/\p{Cs}/gu, '\ufffd'))}`} alt={alt} />
    </div>
  );
}

/** Characters that could hide or reorder code are spelled out. */
export function literal(text: string): string {
  return text
    .replace(/\r(?=\n|$)/g, '')
    .replace(
      /[^\P{Cc}\n\t]|\p{Bidi_C}/gu,
      (mark) => `‹U+${mark.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}›`,
    );
}
