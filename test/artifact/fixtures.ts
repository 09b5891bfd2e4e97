import { readFileSync } from 'node:fs';
import type { ArtifactType } from '../../src/artifact/type.js';
import { validateArtifact, type ValidationOptions } from '../../src/artifact/validate.js';
import { validate } from '../../src/generated/artifact-validator.js';
import type { ArtifactTypeDefinition } from '../../src/generated/artifact.js';
import { readDocument } from '../../src/workflow/schema.js';

export const read = (path: string) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');

export function shipped(id: string): ArtifactType {
  const { value, problems } = readDocument(read(`seeds/artifacts/${id}/artifact.yaml`), id, validate);
  if (!value) throw new Error(JSON.stringify(problems));
  return { definition: value, template: read(`seeds/artifacts/${id}/${value.default_template}`) };
}

export function typeWith(definition: Omit<ArtifactTypeDefinition, 'id'>, template = ''): ArtifactType {
  return { definition: { id: 'note', ...definition }, template };
}

/** Each violation as `type@line`. */
export function faults(text: string | undefined, type: ArtifactType, options?: ValidationOptions): string[] {
  return validateArtifact(text, type, options).violations.map(({ type, line }) => `${type}@${line}`);
}

export const brief = `---
status: draft
summary: Export orders as CSV
---

## Problem

Accountants retype orders by hand.

## Goal

One command writes a month's orders to a file.

## Scenarios

### Requirement: Export

#### Scenario: A month with orders

- WHEN a user exports March
- THEN the file has one row for each order

## Edge cases

A month without orders gives only the header.

## Acceptance criteria

- AC1: The totals match the invoices.
`;
