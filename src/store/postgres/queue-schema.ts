/**
 * `owl_queue` lists tasks in the order of work, in lanes: `work` has those that nothing holds up and that may have work,
 * each label has its share of those, and `person` has those that wait for one. So choosing passes over no other task.
 *
 * A task's place depends on other families, which its transaction has not locked. So a change only leaves a note in
 * `owl_changes`, and the queue is brought up to date while it commits, by one commit of a project at a time: of two
 * changes that bear on one task, the later sees both. `spreading` has the tasks whose change matters to their
 * dependents and descendants.
 */
export const QUEUE_SCHEMA = `
  CREATE TABLE owl_queue (
    lane text COLLATE "C", project text COLLATE "C", rank bigint, created_at text COLLATE "C", id text COLLATE "C",
    decisions integer NOT NULL,
    PRIMARY KEY (lane, project, rank, created_at, id));
  CREATE INDEX owl_queue_tasks ON owl_queue (id);
  -- The totals of the lane of those that wait for a person.
  CREATE TABLE owl_waiting (project text COLLATE "C" PRIMARY KEY, tasks integer NOT NULL, decisions integer NOT NULL);
  CREATE TABLE owl_changes (
    seq bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, project text COLLATE "C" NOT NULL,
    ids text[] COLLATE "C" NOT NULL, spreading text[] COLLATE "C");

  -- A label can be longer than an index takes.
  CREATE FUNCTION owl_lane(label text) RETURNS text IMMUTABLE LANGUAGE sql AS 'SELECT hashtextextended(label, 0)::text';

  -- OFFSET 0 keeps each lookup a lookup, whatever the planner guesses about the project's size.
  CREATE FUNCTION owl_requeue() RETURNS trigger LANGUAGE plpgsql
  SET jit = off SET enable_seqscan = off SET plan_cache_mode = force_custom_plan AS $$
  DECLARE affected text[] COLLATE "C"; gone record; come record;
  BEGIN
    PERFORM pg_advisory_xact_lock(hashtextextended('owl queue in ' || NEW.project, 0));
    WITH RECURSIVE reached (id) AS (
      SELECT unnest(NEW.spreading)
      UNION SELECT dependent.id FROM unnest(NEW.spreading) AS changed, LATERAL (
        SELECT id, project FROM owl_tasks WHERE blocked_by <> '{}' AND blocked_by @> ARRAY[changed] OFFSET 0) dependent
        -- Asked inside, this would let the planner read the whole project in place of the index of dependents.
        WHERE dependent.project = NEW.project
      UNION SELECT child.id FROM reached, LATERAL (
        SELECT id FROM owl_tasks WHERE parent_id = reached.id AND project = NEW.project OFFSET 0) child)
    SELECT array_agg(id) INTO affected FROM (SELECT id FROM reached UNION SELECT unnest(NEW.ids)) every;

    WITH places AS (DELETE FROM owl_queue WHERE id = ANY (affected) AND project = NEW.project RETURNING lane, decisions)
    SELECT count(*) AS tasks, coalesce(sum(decisions), 0) AS decisions INTO gone FROM places WHERE lane = 'person';
    WITH places AS (INSERT INTO owl_queue
    SELECT lane, project, rank, created_at, id, decisions FROM unnest(affected) AS given,
      LATERAL (SELECT * FROM owl_tasks WHERE id = given AND project = NEW.project OFFSET 0) t,
      LATERAL (
        SELECT 'person' WHERE decisions > 0
        UNION ALL SELECT unnest('work'::text || ARRAY(SELECT DISTINCT owl_lane(label) FROM unnest(labels) AS label))
        WHERE CASE
          -- A parent without work may get some once its children have finished, unless it has heard of that already.
          WHEN NOT has_work AND (NOT follows_children
            OR EXISTS (SELECT FROM owl_tasks WHERE parent_id = t.id AND project = t.project AND unfinished)
            OR coalesce(t.heard = (SELECT string_agg(id || ' ' || tells, ',' ORDER BY id) FROM owl_tasks
              WHERE parent_id = t.id AND project = t.project), true)) THEN false
          WHEN parent_id IS NULL AND blocked_by = '{}' THEN true
          -- A dependency that is not there counts as unfinished.
          ELSE NOT EXISTS (
            WITH RECURSIVE lineage AS (
              SELECT t.parent_id, t.blocked_by, true AS admits
              UNION SELECT above.* FROM lineage, LATERAL (
                SELECT parent_id, blocked_by, admits FROM owl_tasks WHERE id = lineage.parent_id AND project = t.project OFFSET 0) above)
            SELECT FROM lineage WHERE (t.is_open AND NOT admits) OR EXISTS (
              SELECT FROM unnest(lineage.blocked_by) AS awaited
              WHERE coalesce((SELECT unfinished FROM owl_tasks WHERE id = awaited AND project = t.project), true)))
          END) AS lanes (lane)
      RETURNING lane, decisions)
    SELECT count(*) AS tasks, coalesce(sum(decisions), 0) AS decisions INTO come FROM places WHERE lane = 'person';

    INSERT INTO owl_waiting AS w SELECT NEW.project, come.tasks - gone.tasks, come.decisions - gone.decisions
    WHERE (come.tasks, come.decisions) <> (gone.tasks, gone.decisions)
    ON CONFLICT (project) DO UPDATE SET tasks = w.tasks + excluded.tasks, decisions = w.decisions + excluded.decisions;
    DELETE FROM owl_changes WHERE seq = NEW.seq;
    RETURN NULL;
  END $$;
  CREATE CONSTRAINT TRIGGER owl_requeue AFTER INSERT ON owl_changes
    INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION owl_requeue();

  CREATE FUNCTION owl_note_removal() RETURNS trigger LANGUAGE plpgsql AS $$
  BEGIN
    INSERT INTO owl_changes (project, ids, spreading)
    SELECT project, array_agg(parent_id), array_agg(id) FROM removed GROUP BY project;
    RETURN NULL;
  END $$;
  CREATE TRIGGER owl_note_removal AFTER DELETE ON owl_tasks
    REFERENCING OLD TABLE AS removed FOR EACH STATEMENT EXECUTE FUNCTION owl_note_removal();`;
