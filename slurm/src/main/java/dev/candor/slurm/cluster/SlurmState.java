package dev.candor.slurm.cluster;

import dev.candor.model.job.WaitReason;
import dev.candor.slurm.command.SlurmError;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The states of a job, with their short codes. The last five are known, and never hold. */
public enum SlurmState {
  PENDING("PD"),
  RUNNING("R"),
  COMPLETING("CG"),
  COMPLETED("CD"),
  CANCELLED("CA"),
  FAILED("F"),
  TIMEOUT("TO"),
  NODE_FAIL("NF"),
  PREEMPTED("PR"),
  OUT_OF_MEMORY("OOM"),
  SUSPENDED("S"),
  CONFIGURING("CF"),
  REQUEUED("RQ"),
  BOOT_FAIL("BF"),
  DEADLINE("DL");

  private final String code;

  SlurmState(String code) {
    this.code = code;
  }

  public String code() {
    return code;
  }

  public boolean isLive() {
    return this == PENDING || this == RUNNING || this == COMPLETING;
  }

  /** Reads names and codes, or "all". */
  public static Set<SlurmState> parse(List<String> words) {
    Set<SlurmState> states = EnumSet.noneOf(SlurmState.class);
    for (String word : words) {
      List<SlurmState> meant =
          Stream.of(values())
              .filter(
                  state ->
                      Stream.of("all", state.name(), state.code).anyMatch(word::equalsIgnoreCase))
              .toList();
      if (meant.isEmpty()) {
        throw new SlurmError("Invalid job state specified: " + word);
      }
      states.addAll(meant);
    }
    return states;
  }

  /** One word, since tools count them. */
  public static String reason(WaitReason reason) {
    return switch (reason) {
      case HELD, GATED -> "JobHeldUser";
      case DEPENDENCY, GANG_INCOMPLETE, VOLUMES, DEVICES -> "Dependency";
      case NOT_YET, RETRY_BACKOFF -> "BeginTime";
      case NO_MATCHING_NODE, UNSUPPORTED -> "BadConstraints";
      case JOB_LIMIT, RAMPING -> "JobArrayTaskLimit";
      case BUDGET -> "AssocGrpBillingMinutes";
      case QUEUE_LIMIT -> "QOSGrpResourceLimit";
      case USER_LIMIT -> "QOSResourceLimit";
      case NODES_UNAVAILABLE -> "NodeDown";
      case WINDOW -> "ReqNodeNotAvail";
      case RESERVED -> "Priority";
      case PREEMPTION, DEFRAGMENTATION, CONSTRAINTS, FRAGMENTATION, RESOURCES -> "Resources";
      case SCHEDULER_DOWN -> "None";
    };
  }
}
