import type { ArtifactTypeDefinition } from '../generated/artifact.js';

export interface ArtifactType {
  definition: ArtifactTypeDefinition;
  template: string;
}
export declare function coveredArtifacts(type: ArtifactType): string[];
export declare function describeRules(type: ArtifactType): string[];
export declare function requiredSections(type: ArtifactType): string[];
