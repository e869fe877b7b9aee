package dev.candor.agent.attempt;

import dev.candor.agent.check.Checks;
import dev.candor.agent.loop.EventLoop;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.OnDisconnect;
import dev.candor.model.job.Submitter;
import dev.candor.model.protocol.Launch;
import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.FileErrors;
import java.io.IOException;
import java.nio.file.FileStore;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Says why the node should get no work. A failed launch is never the evidence, since it may be the
 * job's fault: it prompts a trial launch that no user has a hand in. It runs on the loop.
 */
public final class Health {
  private static final Logger LOG = LoggerFactory.getLogger(Health.class);
  private static final long CHECK_MILLIS = 1_000;
  private static final long BETWEEN_TRIALS_MILLIS = 2_000;
  private static final long FIRST_CHECKS_MILLIS = 2_000;
  private static final long LEAST_FREE_BYTES = 64L << 20;

  private final EventLoop loop;
  private final FileStore disk;
  private final Checks checks;
  private final Map<Part, String> faults = new EnumMap<>(Part.class);
  private Consumer<Launch> launcher = _ -> {};
  private Runnable onChange = () -> {};
  private boolean trialIsDue;
  private long lastTrial;
  private boolean asAnotherAccount;

  /** What can be at fault, the most telling first. */
  private enum Part {
    DISK,
    KEEPER,
    CHECK,
    LAUNCH
  }

  public Health(EventLoop loop, FileStore disk, Checks checks) {
    this.loop = loop;
    this.disk = disk;
    this.checks = checks;
  }

  /** The supplier says whether every end so far has been sent to the server. */
  void begin(Consumer<Launch> trials, Runnable changes, BooleanSupplier allTold) {
    launcher = trials;
    onChange = changes;
    checkDisk();
    checks.begin(fault -> set(Part.CHECK, fault), allTold);
  }

  /** So that a sick node says so in its first report. A slow check must not cost it its tasks. */
  void afterFirstChecks(Runnable then) {
    AtomicBoolean done = new AtomicBoolean();
    Runnable once =
        () -> {
          if (!done.getAndSet(true)) {
            then.run();
          }
        };
    checks.afterFirstAnswers(once);
    if (!done.get()) {
      loop.after(FIRST_CHECKS_MILLIS, once);
    }
  }

  /** Holds a failure back until it is known whether the node is at fault. */
  void afterChecking(Outcome outcome, Runnable then) {
    if (outcome.termination().spendsRetry()) {
      checks.afterFreshAnswers(then);
    } else {
      then.run();
    }
  }

  /** No job has the number 0. */
  static boolean isTrial(AttemptId id) {
    return id.job() == 0;
  }

  @Nullable String fault() {
    return faults.values().stream().findFirst().orElse(null);
  }

  /** It takes twice the room to come back, so that the node does not flap. */
  private void checkDisk() {
    try {
      long least = Math.min(LEAST_FREE_BYTES, disk.getTotalSpace() / 50);
      boolean full = disk.getUsableSpace() < (faults.containsKey(Part.DISK) ? 2 * least : least);
      set(
          Part.DISK,
          full
              ? "the disk of its data folder is full; it needs %s free"
                  .formatted(Quantities.format(Resources.MEMORY, 2 * least))
              : null);
    } catch (IOException e) {
      set(Part.DISK, "the disk of its data folder does not answer: " + FileErrors.describe(e));
    }
    loop.after(CHECK_MILLIS, this::checkDisk);
  }

  Optional<String> keeperFault() {
    return Optional.ofNullable(faults.get(Part.KEEPER));
  }

  void keeper(@Nullable String fault) {
    set(Part.KEEPER, fault);
  }

  /**
   * Something failed that may be the node's fault.
   *
   * @param switching whether it involved a change of account, which the trial then repeats
   */
  void suspect(boolean switching) {
    asAnotherAccount |= switching;
    if (!trialIsDue) {
      trialIsDue = true;
      loop.after(
          Math.clamp(lastTrial + BETWEEN_TRIALS_MILLIS - loop.millis(), 0, BETWEEN_TRIALS_MILLIS),
          this::startTrial);
    }
  }

  private void startTrial() {
    lastTrial = loop.millis();
    launcher.accept(
        new Launch(
            new AttemptId(0, 0, 1, lastTrial),
            // An admin with no account runs under the agent's.
            new Submitter(asAnotherAccount ? "nobody" : "candor-trial", true, null),
            List.of("/bin/sh", "-c", ":"),
            new TreeMap<>(),
            null,
            Resources.of(Map.of(Resources.CPU, Resources.WHOLE, Resources.MEMORY, 64L << 20)),
            List.of(),
            Duration.ofMinutes(1).toMillis(),
            0,
            null,
            OnDisconnect.KEEP,
            true,
            null,
            null));
  }

  void trialEnded(Outcome outcome) {
    trialIsDue = false;
    if (outcome.termination() == Termination.SUCCEEDED) {
      asAnotherAccount = false;
      set(Part.LAUNCH, null);
      return;
    }
    if (outcome.termination() != Termination.NODE_LOST) {
      set(Part.LAUNCH, "it cannot start even a trial task: " + outcome.message());
    }
    suspect(false);
  }

  private void set(Part part, @Nullable String sentence) {
    String before = fault();
    if (sentence == null) {
      faults.remove(part);
    } else if (part == Part.CHECK) {
      faults.put(part, sentence);
    } else {
      // The first wording stands; later ones differ only in the names of files.
      faults.putIfAbsent(part, sentence);
    }
    String now = fault();
    if (before == null && now != null) {
      LOG.error("the node is out of service until this is fixed: {}", now);
    } else if (before != null && now == null) {
      LOG.info("the node is back in service");
    }
    if (!Objects.equals(before, now)) {
      onChange.run();
    }
  }
}
