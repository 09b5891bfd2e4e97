import type { Violation } from './violation.js';

export declare function readDecomposition(text: string): {
  children: { title: string; body: string; after: number[] }[];
  violations: Violation[];
};
