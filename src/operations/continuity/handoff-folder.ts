/** The folder, inside a task's own, that holds its handoffs. */
export const HANDOFFS = 'handoffs';
