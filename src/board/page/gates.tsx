import type { View } from './api.js';
import { literal, Status } from './marks.js';

type Gate = View<'dossier'>['steps'][number]['gates'][number];

function factsOf(gate: Gate): string {
  if (!('at' in gate)) return '';
  const { argv, exit_code, ms, by, reason } = gate;
  const run = argv && `${argv.join(' ')} exited with ${String(exit_code)} in ${((ms ?? 0) / 1000).toFixed(1)} s`;
  return [run, by && `by ${by}`, reason].filter(Boolean).join(' · ');
}

export function Gates({ gates }: { gates: Gate[] }) {
  return (
    <ul class="gates">
      {gates.map((gate) => (
        <li>
          <div class="line">
            <span class={`class ${gate.class}`}>{gate.class}</span>
            <span class="grow">
              {gate.gate} <span class="muted">{factsOf(gate)}</span>
            </span>
            <Status of={gate.result ?? 'pending'} />
          </div>
          {gate.output && (
            <details open={gate.result === 'failed'}>
              <summary>Output</summary>
              <pre class="output" tabIndex={0}>
                {literal(gate.output)}
              </pre>
            </details>
          )}
        </li>
      ))}
    </ul>
  );
}
