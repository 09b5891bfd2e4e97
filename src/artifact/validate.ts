import type { ArtifactType } from './type.js';
import type { Violation } from './violation.js';

export declare function validateArtifact(
  text: string | undefined,
  type: ArtifactType,
  options?: { completing?: boolean; earlier?: Record<string, string | undefined> },
): { violations: Violation[]; fields: Record<string, unknown>; body: string };
