-- Facts that were stored only inside texts get places of their own.

ALTER TABLE attempts ADD COLUMN pod TEXT;

-- It stood in workdir, as the JSON string "pod:NAMESPACE/NAME#UID". No folder begins so.
UPDATE attempts
SET pod = '{"name":"' || replace(substr(workdir, 6), '#', '","uid":"') || '}', workdir = NULL
WHERE substr(workdir, 1, 5) = '"pod:';

-- The job that displaced the latest of these attempts. The subtraction keeps the search on the index of ends, since
-- that of jobs would lead through all of an array's attempts for each node.
ALTER TABLE attempt_ends ADD COLUMN for_job BIGINT;

UPDATE attempt_ends SET for_job = (
    SELECT receipts.for_job FROM attempts JOIN receipts ON attempt = sequence
    WHERE attempts.job - attempt_ends.job = 0 AND attempts.node = attempt_ends.node
        AND attempts.termination = attempt_ends.termination AND ended_at = latest_at
    ORDER BY sequence DESC LIMIT 1)
WHERE termination IN ('preempted', 'defragmented');

-- The message of a failed launch is hidden from other users, and was known by its last words.
UPDATE jobs SET ending = '{"failed_as":"launch_failed",' || substr(ending, 2)
WHERE ending LIKE '%"launch_failed":%"message":"%launch_failed)"%';

UPDATE live_jobs SET progress = '{"failed_as":"launch_failed",' || substr(progress, 2)
WHERE progress LIKE '%"failure":"%launch_failed)"%"launch_failed":%';
