# What the routes and records cannot say of themselves. OpenApi adds it to what they do say.
#   parameters    the usual meaning of a query parameter; a text alone is its description
#   operations    OpenAPI's operation, with parameters by name. `takes` is the schema of its body, and `gives` has those of
#                 its answers in JSON by status. With neither `gives` nor `responses`, it answers 204
#   descriptions  of a schema (`.`) and of its fields
#   document      merged into the result as it is
parameters:
  dry_run: {description: 'Changes nothing, and answers 200 with what would follow.', schema: {type: boolean, default: false}}
  user: Only this user.
  queue: Only this queue and those beneath it.
  limit: {description: The most items to give., schema: {type: integer, minimum: 1, maximum: 10000, default: 1000}}
  cursor: The next of the part before.
  since: {description: Inclusive., schema: {type: string, format: date-time}}
  until: {description: Exclusive., schema: {type: string, format: date-time}}
operations:
  POST /v1/jobs:
    operationId: submit
    summary: Submits a job file, read as YAML or JSON whatever its Content-Type. The jobs form gives all of them in file order. A
      repeat under an Idempotency-Key gets 200.
    parameters:
      folder: The absolute path in which tasks without a workdir run. With none, they run in scratch folders.
      inherit:
        description: 'The body''s first line is the submitter''s setting in JSON: account, env, umask, limits and stdin. The
          job file follows it.'
        schema: {type: boolean, default: false}
      Idempotency-Key:
        in: header
        description: Makes a repeat by the same user harmless. The same key with another body is 422.
        schema: {type: string, pattern: '^[ -~]+$', maxLength: 255}
    takes: JobFile
    gives: {201: [Job, JobPage], 200: [Job, JobPage, DryRun]}
  GET /v1/jobs:
    operationId: listJobs
    summary: Lists jobs, newest first.
    parameters:
      state: States, joined by commas.
      name: Only jobs with this in their name, with A to Z in either case. A part covers 20,000 jobs.
      reason:
        description: Only jobs that wait for this reason. A part covers 20,000 jobs.
        schema: {$ref: '#/components/schemas/WaitReason'}
      node: Only jobs that have had an attempt on this node, within the period if there is one. A part covers 20,000 jobs.
      since: Only jobs that had not ended before this. A part covers 20,000 jobs.
      until: Only jobs that were submitted before this. A part covers 20,000 jobs.
      up_to: Only the job with this id and older ones. Not through a router.
      limit: {schema: {default: 100}}
    gives: {200: [JobPage]}
  GET /v1/failures:
    operationId: listFailures
    summary: Lists the jobs that have failed, the last to end first.
    parameters: {limit: {schema: {default: 100}}}
    gives: {200: [JobPage]}
  GET /v1/jobs/{id}:
    operationId: getJob
    summary: Gives a job.
    parameters: {wait: 'Answers when the job has ended, or after this duration of at most 60s.'}
    gives: {200: [Job]}
  PATCH /v1/jobs/{id}:
    operationId: updateJob
    summary: Changes a job, which keeps its age; 409 if it has ended. While it runs, only its time limit, priority and
      max_parallel can change. For its owner and admins.
    takes: JobChange
    gives: {200: [Job, DryRun]}
  GET /v1/jobs/{id}/why:
    operationId: why
    summary: Explains why a job waits, when it will start, what would help, and how its attempts ended.
    gives: {200: [Why]}
  GET /v1/jobs/{id}/attempts:
    operationId: listAttempts
    summary: Lists a job's attempts in order of start, running ones included.
    parameters:
      task: {description: Only this task., schema: {type: integer, minimum: 0}}
      after: Only those that started after the attempt with this id.
    gives: {200: [AttemptPage]}
  GET /v1/attempts:
    operationId: listAttemptsOfJobs
    summary: Lists the attempts of several jobs in order of start, without what only an owner may see.
    parameters:
      jobs: Up to 500 ids, joined by commas.
      running: {description: Only those that run., schema: {type: boolean}}
    gives: {200: [AttemptPage]}
  GET /v1/jobs/{id}/waiting:
    operationId: waitingTasks
    summary: Tells which tasks of a job wait.
    gives: {200: [WaitingTasks]}
  GET /v1/jobs/{id}/tasks:
    operationId: getTasks
    summary: Tells where each task of a job stands, with equal failures grouped.
    gives: {200: [Tasks]}
  GET /v1/jobs/{id}/use:
    operationId: getUse
    summary: Gives what one attempt has used over time.
    parameters:
      task: {description: The default is the job's first., schema: {type: integer, minimum: 0}}
      attempt: {description: The attempt; the default is the latest., schema: {type: integer, minimum: 1}}
    gives: {200: [Use]}
  GET /v1/whoami:
    operationId: whoami
    summary: Tells who the server takes the caller for.
    gives: {200: [Caller]}
  GET /v1/jobs/{id}/logs:
    operationId: logs
    summary: Streams what an attempt wrote, to its present end, from the store or its node. For the job's owner and admins.
    parameters:
      task: {description: The default is the job's first., schema: {type: integer, minimum: 0}}
      attempt: {description: The attempt; the default is the latest., schema: {type: integer, minimum: 1}}
      stream: {description: The default is stdout and then stderr., schema: {type: string, enum: [stdout, stderr]}}
      offset: {description: Bytes of the stream to skip., schema: {type: integer, minimum: 0}}
      tail:
        description: Skips on to the last so many bytes of the stream. Candor-Dropped-Bytes counts those skipped.
        schema: {type: integer, minimum: 1}
    responses:
      '200':
        description: The raw bytes.
        content: {text/plain: {schema: {type: string}}}
        headers:
          Candor-Dropped-Bytes:
            description: With stream, how many bytes from the offset on cannot be had. The body follows them.
            schema: {type: integer}
          Candor-Dropped-Because:
            description: Why, unless their node dropped them or tail skipped them.
            schema: {type: string}
  POST /v1/jobs/{id}/cancel:
    operationId: cancel
    summary: Cancels a job; harmless if it has ended. For its owner and admins.
    parameters: {task: 'Only these tasks, such as 3,5-7.'}
    gives: {200: [Job]}
  POST /v1/jobs/{id}/requeue:
    operationId: requeue
    summary: Stops running tasks and lines them up again, with no retry spent; 409 if none runs. For the job's owner and admins.
    parameters: {task: 'Only these tasks, such as 3,5-7.'}
    gives: {200: [Job]}
  POST /v1/jobs/{id}/signal:
    operationId: signal
    summary: Sends a signal to running tasks; 409 if none runs. For the job's owner and admins.
    parameters: {signal: {description: 'Its name or number, such as USR1.', required: true}, task: 'Only these tasks, such as 3,5-7.'}
    gives: {200: [Job]}
  POST /v1/jobs/{id}/retry:
    operationId: retry
    summary: Submits the tasks that did not succeed again, as a new job. It takes an Idempotency-Key as a submit does. For the job's
      owner and admins.
    parameters:
      task: These tasks instead, such as 3,5-7.
      force: {description: 'Go without its stdin, and without dependencies that can no longer be met.', schema: {type: boolean, default: false}}
      inherit: {description: 'The body is the submitter''s setting, as in a submit.', schema: {type: boolean, default: false}}
    gives: {201: [Job], 200: [Job]}
  GET /v1/jobs/{id}/steps:
    operationId: listSteps
    summary: Lists a job's steps in order of start. As the upgrade to a WebSocket it opens one, for the job's owner and admins,
      and then takes only the parameter task.
    gives: {200: [StepPage]}
  POST /v1/jobs/{id}/hold:
    operationId: hold
    summary: Keeps a job from starting tasks; 409 if it has ended. For its owner and admins.
    gives: {200: [Job]}
  POST /v1/jobs/{id}/release:
    operationId: release
    summary: Ends a hold; 409 if the job has ended. For its owner and admins.
    gives: {200: [Job]}
  GET /v1/nodes:
    operationId: listNodes
    summary: Lists nodes.
    gives: {200: [NodePage]}
  GET /v1/nodes/{name}:
    operationId: getNode
    summary: Gives a node.
    gives: {200: [Node]}
  DELETE /v1/nodes/{name}:
    operationId: removeNode
    summary: Forgets a node and frees its name; 409 unless it is down, or drained and empty.
  GET /v1/nodes/{name}/jobs:
    operationId: listJobsOnNode
    summary: Lists the jobs that run on a node, oldest first, with what each holds there.
    gives: {200: [HolderPage]}
  GET /v1/nodes/{name}/history:
    operationId: getNodeHistory
    summary: Gives a node's latest changes, attempts and failures, 20 of each unless a limit is given.
    gives: {200: [NodeHistory]}
  POST /v1/nodes/{name}/drain:
    operationId: drain
    summary: Gives a node no new tasks, and lets its running ones finish.
    parameters:
      deadline: A duration such as 30m, after which the tasks that are left end as drained.
      reason: One line, which everyone can read.
    gives: {200: [Node, DryRun]}
  POST /v1/nodes/{name}/resume:
    operationId: resume
    summary: Ends a drain or a suspension.
    gives: {200: [Node]}
  GET /v1/windows:
    operationId: listWindows
    summary: Lists the windows that are open or to come, the earliest first.
    gives: {200: [WindowPage]}
  POST /v1/windows:
    operationId: addWindow
    summary: Sets nodes aside for a period. What still runs there when it opens ends as drained.
    takes: WindowRequest
    gives: {201: [Window], 200: [DryRun]}
  DELETE /v1/windows/{id}:
    operationId: removeWindow
    summary: Gives the nodes of a window back at once; 404 if it has ended.
    gives: {200: [Window]}
  GET /v1/queues:
    operationId: listQueues
    summary: Lists queues, parents before their children.
    gives: {200: [QueuePage]}
  GET /v1/standings:
    operationId: listStandings
    summary: Lists the users who have a job or a past in each leaf.
    gives: {200: [StandingPage]}
  GET /v1/activity:
    operationId: getActivity
    summary: Gives the load over a period up to now, and what waits for what.
    parameters: {period: 'From 1m to 31d. Default: 1h.'}
    gives: {200: [Activity]}
  GET /v1/config:
    operationId: getConfig
    summary: Gives the present configuration.
    gives: {200: [Config]}
  PUT /v1/config:
    operationId: applyConfig
    summary: Applies a configuration file. A refused one changes nothing, and the same text makes no new version.
    takes: ConfigFile
    gives: {200: [Config, DryRun]}
  GET /v1/preemptions:
    operationId: listPreemptions
    summary: Lists receipts, newest first.
    parameters:
      queue: Either side is this queue or beneath it.
      user: Either side is this user.
      limit: {schema: {default: 100}}
    gives: {200: [ReceiptPage]}
  GET /v1/preemptions/totals:
    operationId: totalPreemptions
    summary: Adds receipts up by who lost and who gained.
    parameters: {queue: Either side is this queue or beneath it., user: Either side is this user.}
    gives: {200: [PreemptionTotals]}
  GET /v1/usage:
    operationId: usage
    summary: Adds up what queues and users held, used, lost and waited for in a period.
    parameters:
      since: Inclusive. The default is the cluster's beginning.
      until: Exclusive. The default, and the latest, is now.
    gives: {200: [UsageReport]}
  GET /v1/waste:
    operationId: waste
    summary: Says who holds what and does not use it, with the request that would have done; 400 past a million attempts.
    parameters:
      since: Inclusive. Without it, the answer is of what runs now.
      until: Exclusive. The default, and the latest, is now.
      limit: {description: 'The most jobs, and users, to give.', schema: {default: 100}}
    gives: {200: [Waste]}
  GET /v1/history:
    operationId: history
    summary: Gives the inputs of a period, for a replay; 400 if it has more than a million rows.
    parameters:
      since: Inclusive. The default is the cluster's beginning.
      until: Exclusive. The default, and the latest, is now.
    gives: {200: [History]}
  POST /v1/logins:
    operationId: createLogin
    summary: Makes a link that logs a browser in once, with this token's rights.
    gives: {201: [Login]}
  POST /v1/tickets:
    operationId: vouch
    summary: Gives a machine a user's token of 15 minutes for one of its accounts, and notes that account's groups.
    takes: TicketRequest
    gives: {201: [Token]}
  POST /v1/sign-ins:
    operationId: beginSignIn
    summary: Begins a sign-in at the identity provider; 404 if there is none, and 502 if it is away.
    gives: {201: [SignIn]}
  POST /v1/sign-ins/outcome:
    operationId: signInOutcome
    summary: Tells what has come of the sign-in whose secret is the bearer token; 401 if it was refused.
    gives: {200: [SignInOutcome]}
  GET /v1/changes:
    operationId: listChanges
    summary: Lists who changed what, newest first.
    parameters: {limit: {schema: {default: 100}}}
    gives: {200: [ChangePage]}
  POST /v1/tokens:
    operationId: createToken
    summary: Makes a token. All but admins make only their own, which expire.
    takes: TokenRequest
    gives: {201: [Token]}
  GET /v1/tokens:
    operationId: listTokens
    summary: Lists tokens, oldest first. All but admins see only those that they made, or got by signing in.
    parameters: {limit: {schema: {default: 100}}}
    gives: {200: [TokenPage]}
  DELETE /v1/tokens/{id}:
    operationId: revokeToken
    summary: Revokes a token and those that were made with it, and disconnects the agents that use it.
  POST /v1/tokens/{id}/confirm:
    operationId: confirmToken
    summary: Makes a token work again that a restore has brought back.
    gives: {200: [Token]}
  GET /healthz:
    operationId: health
    summary: Tells whether requests are served, by this server or through it by the leader; else 503.
    responses:
      '200':
        description: They are.
        content:
          application/json:
            schema: {description: Health., type: object, required: [status], properties: {status: {type: string}}}
  GET /metrics:
    operationId: metrics
    summary: Gives the metrics.
    responses: {'200': {description: Prometheus text., content: {text/plain: {schema: {type: string}}}}}
  GET /openapi.json:
    operationId: describe
    summary: Gives this description.
    responses: {'200': {description: OpenAPI 3.1., content: {application/json: {schema: {type: object}}}}}
descriptions:
  Job:
    .: A job.
    message: Why it failed or was cancelled.
    dependencies: Those of all five keys, with their tasks and delays.
    scratch: Whether tasks with no workdir run in scratch folders.
    inherit_env: Whether tasks with no image get the submitter's variables.
    output: Null for all but the owner and admins.
    waited_seconds: The parts add up to the whole wait.
    terminations: Its ended attempts, counted by cause.
    warnings: In the answer to a submit or a change, why it can never start as things stand. In that for one job, that its GPUs lie idle.
  Group:
    .: Identical tasks of a job.
    command: Null for all but the owner and admins.
    env: Null for all but the owner and admins.
  TaskCounts: {.: A job's tasks by state.}
  Waiting: {.: Why a job waits now., for_job: The job that the room is kept for.}
  Why:
    .: Why a job waits. For one that does not, the message says how it stands.
    obstacles: What it would wait for next, if its reason went away.
    notes: What else there is to know, such as why no room is kept for it.
    blockers: The jobs that it waits for, at most twenty.
    holders: Those of the blockers that are running.
    position: Its place among the ready jobs of its queue, from 1.
    ahead: The jobs before it, counted by why they are.
    nodes: Every node, counted under one cause.
    estimated_start: From each user's past run times, or else from time limits.
    start_by_limits: If every task runs to its time limit.
    forecast_message: Why either of those two is missing.
    endings: Its ended attempts, with equal ends grouped.
    verdicts: Its failures, by whose fault they were.
  Verdicts: {.: Failures that have the same blame., evidence: Of the latest.}
  Verdict:
    .: What the evidence says of a failure. Later evidence may revise it.
    excused: Whether the attempt spent no retry, though its end usually does.
  Blame: {.: Whose fault a failure was.}
  NodeHistory: {.: 'The latest of what has happened to a node and on it, the newest first.', failures: The attempts that have a verdict.}
  NodeEvent: {.: A change of a node., state: Null if it was removed.}
  Routing:
    .: How a job came to its cluster. Given by a federation's router only.
    policy: Null if the user, a dependency or a move chose the cluster.
    message: Why this cluster won.
  Candidate: {message: 'What it answered, or why it was not asked.', start_in_seconds: Its forecast at the time.}
  Attempt:
    .: One run of a task. What tells of its end is null while it runs; for_job, rule, ran_seconds and lost are null unless it was
      displaced.
    task: Its number.
    attempt: From 1.
    devices: The indexes of the node's GPUs that it uses.
    workdir: Null until its node reports it, and for all but the owner and admins.
    message: For launch_failed, null for all but the owner and admins.
    stderr_tail: Kept for a failed attempt, and shown to the owner and admins only.
    pod: The one that it ran in, with its namespace.
  Step:
    .: A command or a connection inside a running task.
    user: Who opened it.
    command: Null for all but the job's owner and admins.
    ended_at: Null while it runs, and if its server went away first.
    message: Why it never began or was cut short, if so.
  StepKind: {.: What a step does.}
  Usage:
    .: What an attempt used. Null means not measured.
    memory_bytes: At present, so null once it has ended.
    throttled_seconds: How long it was ready to run and its cpu limit held it back.
    paused_seconds: How long it was frozen while its node was cut off, if it was.
    gpu_seconds: Busy device-seconds, which is utilization over time, summed over its GPUs. Absent if not measured.
    peak_gpu_memory_bytes: The most that its GPUs held together. Absent if not measured.
    gpu_idle_seconds: For how long, up to now or its end, every sample of all its GPUs was zero. Absent if not measured.
  Node:
    .: A node.
    message: Its last change, which happened at since. For a node that is down, it also has the cause of that.
    pool: The innermost pool that it belongs to.
    fault: Why its agent, or the failures on it, took it out of service.
    window: The id of the open window that sets it aside.
    drain_reason: As the admin gave it.
    not_enforced: What its tasks are not held to.
    cluster: Given by a federation's router only.
  Window:
    .: Nodes that are set aside for a period.
    until: Exclusive.
    users: Who may run there meanwhile; empty for maintenance.
    by: Who added it.
    cluster: Given by a federation's router only.
  WindowState: {.: 'Where a window stands now or, in a history, at its end.'}
  Reserved:
    .: Room is kept so that the job can start by this time.
    resources: The part of the node's free room that is kept. Only a task that cannot delay the job may take it.
  Queue:
    .: A queue, with percentages resolved to amounts. Its use and jobs include those of the queues beneath it.
    share: Its present dominant share of the cluster, from 0 to 1.
    standing: That plus its mean past share; lower goes first.
    borrowed: What it holds that another queue's guarantee could take back.
    over_limit: Whether it holds more than a max that was lowered.
    users: By user or group, the limits that replace user_max and user_max_running_jobs.
    cluster: Given by a federation's router only.
  UserLimit: {.: The most that one user may hold and run in a queue.}
  Config: {.: One version of the configuration. Version 0 is the default., text: 'The file as it was applied, comments and all.'}
  Receipt: {.: 'One displaced attempt: who lost, who gained, under which rule, and at what price.'}
  PreemptionTotals:
    .: Receipts added up. A queue's total includes the queues beneath it.
    pruned_before: Set if the period begins earlier. The receipts up to then are pruned, and count by whole days in UTC.
  Total: {.: The sum for one queue or user.}
  Token: {.: A token., unconfirmed: True from a restore until it is confirmed., token: 'The secret, shown only when it is made.'}
  Problem:
    .: An error, after RFC 9457.
    detail: One sentence with the cause.
    line: Where in the request's body the fault is, from 1.
    job: The first that the detail names.
  Resources: {.: 'Amounts by name: cores, GPUs, bytes of memory, and units of anything else.'}
  ResourceSeconds: {.: 'Amounts times seconds, as exact decimals.'}
  JobState: {.: A job is running while any of its tasks is.}
  WaitReason: {.: The first of these that holds. scheduler_down appears only in totals.}
  Termination: {.: The one cause of an attempt's end.}
  NodeCause: {.: What one node means for a waiting task.}
  NodeState: {.: Only a node that is up takes new tasks.}
  PreemptionRule: {.: The rule that allowed a preemption.}
  QueueOrder: {.: The order of a leaf's jobs.}
  Role: {.: What a token may do.}
  Load: {.: 'What a cluster has, and how much is asked of it.', capacity: Of the nodes that are not down.}
  Activity:
    .: Samples cut the period into 120 steps, oldest first. The last is the present, and those from before the first record are
      left out.
  Sample: {.: The load at one moment.}
  WaitingCount: {.: How many jobs of one leaf wait for one reason.}
  Standing:
    .: How one user stands in one leaf.
    share: The present dominant share of the cluster, from 0 to 1.
    standing: That plus the mean past share; lower goes first.
    live_jobs: Those that run or wait.
    cluster: Given by a federation's router only.
  Login: {.: 'A link that logs a browser in, once.'}
  Change:
    .: Who changed what.
    name: Its id or name; for a configuration, its version.
    action: What was done to it, in words.
  ChangeSubject: {.: The kind of thing that was changed.}
  Outlook: {.: What it takes for the job to start.}
  Precedence: {.: Why one job is ahead of another in their queue.}
  Obstacle: {.: 'A further reason, with its numbers.'}
  Holder:
    .: A job whose running tasks hold room or allowance that the waiting one lacks.
    latest_end: Of those tasks, by their time limits; null if any has none.
  Remedy:
    .: Something that the scheduler has tried on a copy of its state, and that starts the job sooner.
    change: The body for PATCH /v1/jobs/ID; empty if the remedy is not a change to the job.
    command: What to type to apply it; null if no command can, as for a node that is down.
    release: The jobs to release.
    resume: The nodes to resume.
    needs_admin: Whether only an admin may apply it.
  Ending:
    .: Attempts that ended alike.
    nodes: The first few on which they ran, out of node_count.
    message: Of the latest; null if the caller may not read it.
    for_job: The job that displaced the latest.
  Missing: {.: 'What a node lacked, so that the task passed it over at no cost in retries.'}
  OnDisconnect: {.: What a task does when its node is cut off from the server.}
  History:
    .: The inputs of a period, from which the simulator can play it again. Every role may read it, so it holds no commands,
      environments or folders.
    until: Never later than the moment at which this was read.
    configs: 'In order: the one in force at since, and all later ones up to the present.'
    nodes: 'In order: each node''s last change before since, then those of the period.'
    past_use: For each queue and user, the last record before since.
    jobs: 'By id: those submitted before until that had not ended before since.'
    windows: 'Oldest first: likewise those that were added and had not ended.'
  NodeChange: {.: What a node was from a moment on., state: Null if it was removed., containers: Whether it could run an image.}
  PastAttempt:
    .: One run of a task. What tells of its end is null while it runs.
    resources: What it held.
    stopped_at: When it was ordered to stop, if it was.
    ended_at: When it ended on its node.
    freed_at: When the scheduler learned of that, and its room was free.
    lost: The work lost, if it was displaced.
    used: 'So far as that was measured: cores and GPUs on average, and memory at its peak.'
  PastShare: {.: 'The decayed mean of a dominant share, which is a part of standing.', user: Null for the queue as a whole.}
  DryRun:
    .: What a submit, an update, a drain, a window or a configuration would do, played on a copy of the scheduler.
    jobs: The submitted jobs, in the file's order; or else the waiting jobs whose start would move.
    stopped: The running tasks that would be stopped.
    notes: What else would follow, and where the answer is incomplete.
  DryRunStart:
    .: When one job would next start a task.
    job: Null for one that is not submitted yet.
    reason: What it would wait for at first; null if it starts at once.
    message: That reason's, with its numbers.
    estimated_start: Null if there is no forecast, for the cause in forecast_message.
    otherwise: Its estimated start without the change, if it has one.
  DryRunStop:
    .: The tasks of one job that would be stopped for one cause.
    at: When the first would be.
    rule: For a displacement.
  UsageReport:
    .: What the cluster gave, and what jobs waited for, in one period.
    since: Inclusive; null for the cluster's whole life.
    until: Exclusive.
    all: Under an empty name.
    queues: By path; each includes the queues beneath it.
    users: By name.
  Waste:
    .: Who holds what and does not use it.
    since: Null for what runs now, over all the time that it has run. Never before what retention has pruned.
    attempts: How many were looked at.
    unmeasured: How many of them have no measured use.
    wasted: By all jobs, also those past the limit.
    jobs: The dearest first, as are users.
  UserWaste: {.: The sum over one user's jobs that waste anything.}
  JobWaste:
    .: Those attempts of one job that held the same.
    used: 'The most that any of them did: cores and GPUs on average, and memory at its peak. What was not measured is absent.'
    enough: The request that would have done.
    wasted: What they held beyond that, times the time that they held it.
    gpu_idle_seconds: The longest that the GPUs of one that still runs have been idle.
  UsageTotal:
    .: The sums for one queue or user.
    attempts: Those that ran in the period.
    asked: What they held during it.
    measured: The part of asked whose use is known.
    used: 'Out of measured: cpu time, and peak memory times the time held. A resource that was never measured is absent from
      both.'
    lost: To preemption, by the receipts of the period.
    waited_seconds: Summed over jobs.
    cure: Null for a user, and where no job waited.
    advice: The cure in one sentence, with its numbers.
  Cure: {.: What would remove the largest part of the waiting.}
  Forecasts:
    .: How the first forecast for each job compared with its real start, over the starts of the period. A median is null where its
      count is 0.
    median_error_seconds: Of estimated_start, early and late alike.
    median_signed_error_seconds: Above 0 if jobs started later than expected.
    count_by_limits: Those of the forecasts that also had a start_by_limits.
  PastJob:
    .: A job as it was last asked for, and all that became of it, outside the period too.
    queue: The leaf that it went to.
    asked_queue: Null if it left the choice to the placement rules.
    waited_seconds: Its whole wait by reason; empty until it has ended.
    actions: In order of time.
    attempts: In order of their starts.
  PastGroup:
    .: A group as it was asked for, before its queue's quantum and default time limit.
    applied_time_limit_seconds: The limit that its tasks ran under.
  JobAction:
    .: Something that a person did to a job after submitting it.
    tasks: Of a cancel, those that it was for, unless it was for the whole job.
    before: Of a change to a running job, the terms that it replaced.
  JobTerms: {.: What may change while a job runs., time_limit_seconds: By group.}
  Dependency:
    .: What must become of another job first.
    task: Left out for the whole job.
    delay_seconds: How long after the other's start it is met.
  Condition: {.: 'In a job file these are after, after_any, after_failure, after_start and after_each.'}
  Warn: {.: A signal that tells a task to save its work., before: So long before its time limit. A duration such as 2m., main_only: Only the task's first process gets it.}
  TaskSignal: {.: The signals that a user may send.}
  JobActionKind: {.: The commands that change a job.}
  JobOptions:
    .: The settings of a whole job, as a job file spells them.
    retry_delay: Doubles with each retry. A duration such as 90s or 1h30m.
    grace: Between SIGTERM and SIGKILL. A duration such as 90s or 1h30m.
    scratch: Run each task in a new folder on its node.
    inherit_env: False leaves the submitter's variables behind.
    output: A file that takes each task's whole output. %j is the job, and %t the task.
    max_failures: Once so many tasks have failed for good, the rest are cancelled.
    indexes: The numbers of its tasks, such as 1-10,20 or 0-100:5.
    only: Those of its tasks that run.
    not_before: No task starts earlier.
    interactive: Its one task, or its launcher, ends with its main step.
    one_per_node: No two of its tasks share a node.
    exclusive: Each task takes a whole node.
    avoid_nodes: Never on these.
    only_nodes: Only on these.
    launcher: Of a gang, only task 0 runs the command. The others hold room for its steps, and end with it.
    once: A task that is preempted, drained or lost fails, and does not run again.
    hold: It is on hold from the start.
    task_ids: The ids after its own are kept for its tasks, one for each.
    cancel_releases: A job that is cancelled also meets its after_failure and after_start.
    any_dependency: One of its dependencies is enough.
    notify: What its user is told of, each at most once.
    ramp: One task at first, and twice as many after each proof that they work.
    topology: 'For a gang: {within: LABEL}, or {prefer: LABEL, wait: DURATION}.'
  WaitingTasks: {.: Which tasks of a job wait., tasks: 'A list such as 3,5-7, or null if none does.'}
  Tasks:
    .: Where each task of a job stands, in lists such as 3,5-7.
    states: Every task is in one, and a state that has none is left out.
    started: Those that have had an attempt; null if none has.
    stopping: Those of the running ones that were told to stop, by why.
    stops_by: When the grace of the last of those is over.
    failures: The latest attempts of the tasks that have failed, the commonest first, and then those of tasks that wait to run again
      after a failure.
    members: Of a gang, by the node of their latest attempt. Empty for any other job.
  TaskFailure:
    .: Tasks whose latest attempts ended with the same termination, exit code and signal.
    waiting: Whether they wait to run again.
    nodes: The first few on which they failed, out of node_count.
    example: The attempt that ended first.
  Use: {.: What one attempt has used over time., resources: What it holds., intervals: 'From its start on, with no gaps.'}
  UseInterval:
    .: A part of a run, in seconds since its start. Null means not measured.
    cpu: The busy cores, on average.
    memory: The most bytes that were seen.
    gpu: The busy GPUs, on average.
  Caller:
    .: Who the server takes the caller for.
    via: The token's id, the machine, the identity provider or the attempt.
    token: The id of the token that came with the request; null for a task's.
    administers: The queues whose jobs they may control without being an admin.
    notices_to: Where their jobs' notices go, as an address or the names of webhooks.
  Means: {.: How a caller came by their credential.}
  SignIn:
    .: A sign-in that awaits its user at the identity provider.
    secret: The bearer token with which to ask for the outcome.
    interval_seconds: How long to pause between such questions.
  SignInOutcome: {.: What has come of a sign-in., token: Null until the user has signed in., slow_down: Pause 5 s longer from now on.}
  Attestation: {.: The groups that a machine or an identity provider has said a user is in., at: In milliseconds since 1970.}
  Source: {.: Who has attested a user's groups.}
  Budget:
    .: A budget in its present period.
    user: Null for the queue as a whole; * or @GROUP for each such user who has used none.
    spent: By the attempts that have ended.
    held: For the time limits of those that run.
    runs_out_at: At the rate of this period so far; null if not before it is renewed.
    cluster: Given by a federation's router only.
  Renewal: {.: 'How often a budget begins anew, by the calendar in UTC.'}
  Spending: {.: What the ended attempts of one period of a budget were charged. Times are milliseconds since 1970., user: Empty for the queue.}
  Occasion: {.: What a job can ask for a notice of.}
document:
  openapi: 3.1.0
  info:
    title: Candor
    version: '1'
    description: A batch scheduler that gives a true reason for every wait and every end. Ids and cursors are opaque strings.
      Later versions may add fields.
    license: {name: Apache-2.0, identifier: Apache-2.0}
  paths:
    /v1/agent:
      get:
        operationId: agent
        summary: Opens an agent's WebSocket.
        security: [{token: [admin, agent]}]
        responses: {'101': {description: The connection is upgraded.}, default: {$ref: '#/components/responses/Problem'}}
  components:
    securitySchemes:
      token:
        type: http
        scheme: bearer
        description: Each operation lists the roles that may call it; any one of them is enough.
    responses:
      Problem:
        description: An error. After a 429 nothing was done; after a 503 a change may have been stored.
        headers:
          Retry-After: {description: 'With 429 and 503: the seconds to wait before trying again.', schema: {type: integer}}
        content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}
    schemas:
      TokenRequest:
        description: Whom to make a token for.
        type: object
        properties:
          user: {type: string, description: The default is the caller.}
          role: {$ref: '#/components/schemas/Role', description: The default is user.}
          expires_in: {type: string, description: 'Such as 7d. The default is never for an admin, and else 30d.'}
      TicketRequest:
        description: An account of the calling machine.
        type: object
        required: [user]
        properties:
          user: {type: string}
          groups: {type: array, items: {type: string}}
      WindowRequest:
        description: Which nodes to set aside, when, and for whom.
        type: object
        required: [nodes, for]
        properties:
          nodes: {type: array, items: {type: string}, minItems: 1, maxItems: 100000}
          from: {type: string, format: date-time, description: The default is at once.}
          for: {type: string, description: A duration such as 4h.}
          users: {type: array, items: {type: string}, maxItems: 1000, description: 'Who may run there meanwhile. The default is nobody.'}
          reason: {type: string, maxLength: 200, description: 'One line, which everyone can see.'}
      GroupRequest:
        description: A group of tasks. What it leaves out comes from its job.
        type: object
        additionalProperties: false
        properties:
          command:
            oneOf: [{type: string}, {type: array, items: {type: string}}]
            description: A list is run as it is, and a string by sh -c.
          count: {type: integer, default: 1}
          resources: {type: object, additionalProperties: {type: [number, string]}, examples: [{cpu: 4, memory: 16Gi}]}
          time_limit: {type: string, description: For each attempt. A duration such as 90s or 1h30m.}
          retries: {type: integer, default: 0}
          node_selector: {type: object, additionalProperties: {type: string}}
          env: {type: object, additionalProperties: {type: string}}
          workdir: {type: string}
          image: {type: string, description: A container image to run the command in.}
      JobRequest:
        description: A job as its file describes it. It, or each of its groups, needs a command.
        type: object
        additionalProperties: false
        properties:
          name: {type: string}
          queue: {type: string}
          after: {type: array, items: {type: [string, object]}, description: 'Ids of jobs, names of jobs in the same file, or mappings of a job and one task of it.'}
          after_any: {type: array, items: {type: [string, object]}, description: 'Likewise, once they have ended.'}
          after_failure: {type: array, items: {type: [string, object]}, description: 'Likewise, once they have failed.'}
          after_start: {type: array, items: {type: [string, object]}, description: 'Likewise, once they have started. A mapping may have a delay in place of a task.'}
          after_each: {type: array, items: {type: string}, description: 'Likewise, task by task.'}
          labels: {type: object, additionalProperties: {type: string}}
          groups: {type: object, additionalProperties: {$ref: '#/components/schemas/GroupRequest'}}
      JobFile:
        oneOf:
          - {$ref: '#/components/schemas/JobRequest'}
          - {description: Jobs that are accepted whole or not at all., type: object, required: [jobs], properties: {jobs: {type: array, items: {$ref: '#/components/schemas/JobRequest'}}}}
      JobChange:
        description: New values for some fields of a job, as a job file spells them.
        type: object
        additionalProperties: false
        properties:
          queue: {type: string}
          priority: {type: integer}
          max_parallel: {type: integer}
          group: {type: string, description: The group that the next three are for; the default is every one.}
          resources:
            type: object
            additionalProperties: {type: [number, string]}
            examples: [{cpu: 4, memory: 16Gi}]
            description: Only those that it names change, and 0 drops one.
          time_limit: {type: string, description: For each attempt. A duration such as 90s or 1h30m.}
          node_selector: {type: object, additionalProperties: {type: string}, description: Replaces the selector whole.}
      ConfigFile: {type: object, description: A configuration file.}
