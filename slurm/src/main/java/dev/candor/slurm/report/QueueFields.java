package dev.candor.slurm.report;

import dev.candor.model.resource.Resources;
import dev.candor.model.text.Durations;
import dev.candor.slurm.cluster.Amounts;
import dev.candor.slurm.cluster.FoundJob;
import dev.candor.slurm.cluster.JobRecord;
import dev.candor.slurm.cluster.SlurmState;
import dev.candor.slurm.command.SlurmTimes;
import java.time.Instant;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongFunction;

/** squeue's columns. */
final class QueueFields {
  static final String START = "StartTime";
  private static final String NONE = "(null)";

  private QueueFields() {}

  /** The function gives the start of a job that waits, if that is foreseen. */
  static Fields<JobRecord> of(
      SlurmTimes times, boolean convert, Function<JobRecord, Optional<Instant>> forecast) {
    Instant now = times.clock().instant();
    Comparator<JobRecord> byId =
        Comparator.<JobRecord>comparingLong(record -> Long.parseLong(record.arrayId()))
            .thenComparingInt(
                record ->
                    Optional.ofNullable(record.elementIndexes()).map(all -> all.get(0)).orElse(0));
    Comparator<JobRecord> byState = Comparator.comparing(record -> record.state().code());
    Comparator<JobRecord> byLimit =
        Comparator.comparing(record -> record.timeLimit().orElse(Durations.LONGEST));
    return amounts(
            identities(
                new Fields<JobRecord>().add("i,JobArrayID", "JOBID", 0, JobRecord::id, byId)),
            convert)
        .add("t,StateCompact", "ST", 0, record -> record.state().code(), byState)
        .add("T,State", "STATE", 0, record -> record.state().name(), byState)
        .add("r,Reason", "REASON", JobRecord::reason)
        .add(
            "R,ReasonList",
            "NODELIST(REASON)",
            record ->
                record.reason().equals("None") && record.state() != SlurmState.PENDING
                    ? record.nodelist()
                    : "(" + record.reason() + ")")
        .add(
            "M,TimeUsed",
            "TIME",
            0,
            record -> SlurmTimes.brief(record.elapsed(now)),
            Comparator.comparing(record -> record.elapsed(now)))
        .add(
            "l,TimeLimit",
            "TIME_LIMIT",
            0,
            record -> record.timeLimit().map(SlurmTimes::brief).orElse("UNLIMITED"),
            byLimit)
        .add(
            "L,TimeLeft",
            "TIME_LEFT",
            record ->
                record
                    .timeLimit()
                    .map(limit -> limit.minus(record.elapsed(now)))
                    .map(left -> left.isNegative() ? "INVALID" : SlurmTimes.brief(left))
                    .orElse("UNLIMITED"))
        .add(
            "V,EligibleTime,AccrueTime,SubmitTime",
            "SUBMIT_TIME",
            record -> times.write(record.job().submittedAt(), ""))
        .add(
            "S," + START,
            "START_TIME",
            record ->
                times.write(
                    record.state() == SlurmState.PENDING
                        ? forecast.apply(record).orElse(null)
                        : record.start(),
                    "N/A"))
        .add("e,EndTime", "END_TIME", record -> times.write(record.expectedEnd(), "N/A"))
        .fixed(
            """
            d,MinTmpDisk:MIN_TMP_DISK:0 g,GroupName:GROUP:(null) G,GroupID:GROUP:N/A U,UserID:UID:N/A v,Reservation:RESERVATION:(null)
            w,WCKey:WCKEY:(null) z,sct:S_C_T:*:*:* H,Sockets:SOCKETS_PER_NODE:* I,Cores:CORES_PER_SOCKET:* J,Threads:THREADS_PER_CORE:*
            O,Contiguous:CONTIGUOUS:0 W,Licenses:LICENSES:(null) X,CoreSpec:CORE_SPEC:N/A Y,SchedNodes:SCHEDNODES:(null)
            Cluster:CLUSTER:candor Deadline:DEADLINE:N/A tres-per-job:TRES_PER_JOB:N/A tres-per-task:TRES_PER_TASK:N/A
            tres-per-socket:TRES_PER_SOCKET:N/A admin_comment:ADMIN_COMMENT:(null) system_comment:SYSTEM_COMMENT:(null)""");
  }

  private static Fields<JobRecord> identities(Fields<JobRecord> fields) {
    return fields
        .add("A,JobID", "JOBID", JobRecord::rawId)
        .add("F,ArrayJobID", "ARRAY_JOB_ID", JobRecord::arrayId)
        .add("K,ArrayTaskID", "ARRAY_TASK_ID", JobRecord::indexes)
        .add("j,Name", "NAME", record -> record.job().name())
        .add("u,UserName", "USER", record -> record.job().user())
        .add("P,Partition", "PARTITION", record -> record.job().queue())
        .add("a,Account", "ACCOUNT", record -> record.label("account").orElse(NONE))
        .add("q,QOS", "QOS", record -> record.label("qos").orElse("normal"))
        .add("k,Comment", "COMMENT", record -> record.label("comment").orElse(NONE))
        .add("E,Dependency", "DEPENDENCY", JobRecord::dependencies)
        .add(
            "p,Q,PriorityLong,Priority",
            "PRIORITY",
            0,
            record -> Integer.toString(record.job().priority()),
            Comparator.comparingInt(record -> record.job().priority()))
        .add("y,Nice", "NICE", record -> -record.job().priority())
        .add(
            "h,OverSubscribe",
            "OVER_SUBSCRIBE",
            record -> FoundJob.whole(record.job()).isSet("exclusive") ? "NO" : "OK")
        .add("f,Feature", "FEATURES", record -> record.features().orElse(NONE))
        .add("n,ReqNodes", "REQ_NODES", record -> record.listed("only_nodes").orElse(""))
        .add("x,ExcNodes", "EXC_NODES", record -> record.listed("avoid_nodes").orElse(""))
        .add("o,Command", "COMMAND", record -> record.command().orElse(NONE))
        .add(
            "Z,WorkDir",
            "WORK_DIR",
            record -> Objects.requireNonNullElse(record.group().workdir(), NONE));
  }

  private static Fields<JobRecord> amounts(Fields<JobRecord> fields, boolean convert) {
    LongFunction<String> size = bytes -> convert ? Amounts.size(bytes) : Amounts.size(bytes, 'M');
    return fields
        .add("N,NodeList", "NODELIST", JobRecord::nodelist)
        .add(
            "B,BatchHost", "EXEC_HOST", record -> record.nodes().stream().findFirst().orElse("n/a"))
        .add("D,NumNodes", "NODES", JobRecord::nodeCount)
        .add("C,NumCPUs", "CPUS", record -> Amounts.cpus(record.resources()))
        .add("c,MinCpus", "MIN_CPUS", record -> Amounts.cpus(record.group().resources()))
        .add(
            "m,MinMemory",
            "MIN_MEMORY",
            record -> size.apply(record.group().resources().get(Resources.MEMORY)))
        .add(
            "b,Gres,tres-per-node",
            "TRES_PER_NODE",
            record -> Amounts.gres(record.group().resources(), "gres:").orElse("N/A"))
        .add(
            "tres,tres-alloc",
            "TRES_ALLOC",
            record -> Amounts.tres(record.resources(), record.nodeCount(), size))
        .add("exit_code", "EXIT_CODE", JobRecord::exitCode)
        .add("RestartCnt", "RESTART_COUNT", JobRecord::restarts);
  }
}
