/** A valid artifact of each shipped type. */
export const samples = {
  brief: `---
status: draft
summary: Limit each user to 100 requests a minute
---
## Problem
One client can starve the others.
## Goal
Each user gets a fair share.
## Scenarios
### Requirement: A limit per user
#### Scenario: Over the limit
- WHEN a user sends request 101 within a minute
- THEN the answer is 429
## Edge cases
Anonymous users share one limit.
## Acceptance criteria
- AC1: Request 101 is refused.
`,
  design: `---
status: approved
summary: A fixed window in memory
---
## Context
There is one server.
## Decision
Count requests in a fixed window.
## Alternatives
A token bucket, which is more than is needed.
## Risks
A restart forgets the counts.
## API
\`allow(user): boolean\`
`,
  plan: `## Goal
Refuse requests over the limit.
## Checklist
- [ ] src/limit.js: add allow; test/limit.test.js (AC1)
## Smoke test
Send 101 requests, and see one 429.
`,
  verification: `---
status: passed
summary: The tests pass
---
## Summary
Added the limiter.
## Commands
\`npm test\`: passed.
## Outcomes
AC1 is shown by the new test.
`,
  review: `---
status: resolved
summary: Sound
verdict: accepted
---
## Summary
Read the diff and ran the tests.
## Findings
None.
## Resolution
Nothing must change.
`,
  decomposition: `## Goal
Deliver the limiter in two parts.
## Children
### Count requests
Scope: the counter.
### Refuse requests
Scope: the middleware.
## Order
1. Count requests
2. Refuse requests
`,
};
