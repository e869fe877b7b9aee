package dev.candor.slurm.report;

import dev.candor.model.api.JobView;
import dev.candor.model.resource.Resources;
import dev.candor.slurm.cluster.Amounts;
import dev.candor.slurm.cluster.JobRecord;
import dev.candor.slurm.cluster.SlurmState;
import dev.candor.slurm.command.SlurmCommand;
import dev.candor.slurm.command.SlurmTimes;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** sacct's columns. */
final class AccountingFields {
  /** As in Slurm, what a job has used stands in a row of its own, that of the step "batch". */
  record Row(JobRecord record, boolean batch) {
    private String ofJob(Object value) {
      return batch ? "" : value.toString();
    }

    private SlurmState state() {
      SlurmState state = record.state();
      return state == SlurmState.COMPLETING
          ? SlurmState.RUNNING
          : batch && state == SlurmState.TIMEOUT ? SlurmState.CANCELLED : state;
    }

    private Optional<Long> peak() {
      return record.run().stream()
          .map(attempt -> attempt.usage().peakMemoryBytes())
          .filter(Objects::nonNull)
          .filter(_ -> batch)
          .max(Comparator.naturalOrder());
    }
  }

  private AccountingFields() {}

  /** The unit is for sizes, or null for the one that suits each. */
  static Fields<Row> of(SlurmTimes times, @Nullable Character unit) {
    Fields<Row> fields =
        identities()
            .add("State", 10, Row::state)
            .add("ExitCode,DerivedExitCode", 8, row -> row.record().exitCode())
            .add("Reason", 22, row -> row.ofJob(row.record().reason()))
            .add("SystemComment", 15, row -> row.ofJob(row.record().explanation().orElse("")));
    addTimes(fields, times);
    addAmounts(fields, unit);
    // What Candor does not measure stays empty, as where Slurm gathers no such figures.
    return fields.add(
        """
        AdminComment,AssocID,AveCPU,AveCPUFreq,AveDiskRead,AveDiskWrite,AvePages,AveRSS,AveVMSize,ConsumedEnergy,ConsumedEnergyRaw,\
        Flags,GID,Group,Layout,MaxDiskRead,MaxDiskWrite,MaxPages,MaxRSSNode,MaxRSSTask,MaxVMSize,MaxVMSizeNode,MinCPU,Reservation,\
        SubmitLine,Suspended,SystemCPU,TRESUsageInAve,TRESUsageInMax,TRESUsageInTot,TRESUsageOutTot,UID,UserCPU,WCKey""",
        10,
        _ -> "");
  }

  private static void addTimes(Fields<Row> fields, SlurmTimes times) {
    Instant now = times.clock().instant();
    Function<Row, Duration> cpuTime =
        row ->
            row.record()
                .elapsed(now)
                .truncatedTo(ChronoUnit.SECONDS)
                .multipliedBy(Amounts.cpus(row.record().resources()));
    fields
        .add("Submit,Eligible", 19, row -> times.write(row.record().job().submittedAt(), ""))
        .add(
            "Start",
            19,
            row ->
                times.write(
                    row.record().start(), row.record().state().isLive() ? "Unknown" : "None"))
        .add("End", 19, row -> times.write(row.record().end(), "Unknown"))
        .add("Elapsed", 10, row -> SlurmTimes.full(row.record().elapsed(now)))
        .add("ElapsedRaw", 10, row -> row.record().elapsed(now).toSeconds())
        .add(
            "Timelimit",
            10,
            row -> row.ofJob(row.record().timeLimit().map(SlurmTimes::full).orElse("UNLIMITED")))
        .add(
            "TimelimitRaw",
            10,
            row ->
                row.ofJob(
                    row.record()
                        .timeLimit()
                        .map(limit -> Long.toString(Math.ceilDiv(limit.toSeconds(), 60)))
                        .orElse("UNLIMITED")))
        .add("Reserved,Planned", 10, row -> row.ofJob(SlurmTimes.full(waited(row.record().job()))))
        .add("CPUTime", 10, cpuTime.andThen(SlurmTimes::full))
        .add("CPUTimeRAW", 10, cpuTime.andThen(Duration::toSeconds))
        .add("TotalCPU", 10, row -> totalCpu(row.record()));
  }

  private static Duration waited(JobView job) {
    return Duration.ofSeconds(
        Math.round(job.waitedSeconds().values().stream().mapToDouble(Double::doubleValue).sum()));
  }

  private static void addAmounts(Fields<Row> fields, @Nullable Character unit) {
    LongFunction<String> size =
        bytes -> unit == null ? Amounts.size(bytes) : Amounts.size(bytes, unit);
    fields
        .add(
            "NodeList",
            15,
            row -> row.record().run().isEmpty() ? "None assigned" : row.record().nodelist())
        .add("NNodes,ReqNodes", 8, row -> row.record().nodeCount())
        .add("AllocNodes", 10, row -> row.record().nodes().size())
        .add("AllocCPUS,NCPUS", 10, row -> Amounts.cpus(row.record().resources()))
        .add("ReqCPUS", 8, row -> Amounts.cpus(row.record().asked()))
        .add("ReqMem", 10, row -> row.ofJob(size.apply(row.record().asked().get(Resources.MEMORY))))
        .add("NTasks", 8, row -> row.batch() ? "1" : "")
        .add(
            "MaxRSS",
            10,
            row ->
                row.peak()
                    .map(bytes -> unit == null ? (bytes >> 10) + "K" : size.apply(bytes))
                    .orElse(""))
        .add(
            "ReqTRES",
            10,
            row -> row.ofJob(Amounts.tres(row.record().asked(), row.record().nodeCount(), size)))
        .add(
            "AllocTRES",
            10,
            row ->
                row.record().run().isEmpty()
                    ? ""
                    : Amounts.tres(row.record().resources(), row.record().nodeCount(), size));
  }

  private static Fields<Row> identities() {
    return new Fields<Row>()
        .add("JobID", -12, row -> row.record().id() + (row.batch() ? ".batch" : ""))
        .add("JobIDRaw", -12, row -> row.record().rawId() + (row.batch() ? ".batch" : ""))
        .add("JobName", 10, row -> row.batch() ? "batch" : row.record().job().name())
        .add("Partition", 10, row -> row.ofJob(row.record().job().queue()))
        .add("User", 9, row -> row.ofJob(row.record().job().user()))
        .add("Account", 10, row -> row.record().label("account").orElse(""))
        .add("QOS", 10, row -> row.ofJob(row.record().label("qos").orElse("normal")))
        .add("Comment", 14, row -> row.ofJob(row.record().label("comment").orElse("")))
        .add("Cluster", 10, _ -> SlurmCommand.CLUSTER)
        .add("Priority", 10, row -> row.ofJob(row.record().job().priority()))
        .add("Constraints", 19, row -> row.ofJob(row.record().features().orElse("")))
        .add("Restarts", 8, row -> row.ofJob(row.record().restarts()))
        .add(
            "WorkDir",
            20,
            row -> row.ofJob(Objects.requireNonNullElse(row.record().group().workdir(), "")));
  }

  private static String totalCpu(JobRecord record) {
    Duration used =
        Duration.ofMillis(
            Math.round(
                1000
                    * record.run().stream()
                        .mapToDouble(
                            attempt ->
                                Objects.requireNonNullElse(attempt.usage().cpuSeconds(), 0.0))
                        .sum()));
    return used.isZero() || used.toHours() > 0
        ? SlurmTimes.full(used)
        : "%02d:%02d.%03d".formatted(used.toMinutes(), used.toSecondsPart(), used.toMillisPart());
  }
}
