import type { ArtifactTypeDefinition } from '../generated/artifact.js';
import type { Finding } from '../workflow/problem.js';

export declare function checkArtifactType(definition: ArtifactTypeDefinition): Finding[];
