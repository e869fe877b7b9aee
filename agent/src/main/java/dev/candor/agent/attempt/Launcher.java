package dev.candor.agent.attempt;

import static java.util.Objects.requireNonNull;

import dev.candor.agent.disk.Journal;
import dev.candor.agent.disk.Outputs;
import dev.candor.agent.disk.Scratch;
import dev.candor.agent.disk.ScratchSpace;
import dev.candor.agent.process.Account;
import dev.candor.agent.process.Child;
import dev.candor.agent.process.Command;
import dev.candor.agent.process.LaunchFailure;
import dev.candor.agent.process.Supervisor;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.protocol.Launch;
import dev.candor.model.protocol.OutputStreamName;
import dev.candor.model.protocol.ServerMessage.StopOrder;
import dev.candor.model.text.Words;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Takes an attempt from its order to its first instruction. This happens off the loop, because a
 * name service or a user's folder can be slow, and heartbeats and stops must not wait for them.
 */
public final class Launcher implements AutoCloseable {
  private static final int THREADS = 4;
  private static final Pattern SAME_FOLDER = Pattern.compile("/\\.(?=/|$)");

  private final ExecutorService threads =
      Executors.newFixedThreadPool(
          THREADS, Thread.ofPlatform().name("agent-launcher-", 0).daemon().factory());
  private final AccountPolicy policy;
  private final Environment environment;
  private final Journal journal;
  private final Outputs outputs;
  private final ScratchSpace scratchSpace;
  private final Supervisor supervisor;

  /** What came of a launch. */
  sealed interface Start {
    record Begun(Child child, Scratch scratch) implements Start {}

    record NotBegun(Outcome outcome) implements Start {}
  }

  public Launcher(
      AccountPolicy policy,
      Environment environment,
      Journal journal,
      Outputs outputs,
      ScratchSpace scratchSpace,
      Supervisor supervisor) {
    this.policy = policy;
    this.environment = environment;
    this.journal = journal;
    this.outputs = outputs;
    this.scratchSpace = scratchSpace;
    this.supervisor = supervisor;
  }

  /**
   * Starts the attempt once its entry in the journal is durable. Otherwise a power cut could wipe
   * out all trace of it, and the server's repeated order would run it again.
   */
  void launch(LiveAttempt attempt, long entry, Consumer<Start> then) {
    threads.execute(() -> then.accept(tryToStart(attempt, entry)));
  }

  private Start tryToStart(LiveAttempt attempt, long entry) {
    try {
      journal.sync(entry);
      if (!outputs.create(attempt.launch.id())) {
        return new Start.NotBegun(
            Outcome.of(
                Termination.NODE_LOST,
                "the node had been sent this attempt before, and no longer has its result"));
      }
      StopOrder stop = attempt.stop;
      return stop == null ? start(attempt.launch) : new Start.NotBegun(Outcomes.unstarted(stop));
    } catch (LaunchFailure e) {
      return new Start.NotBegun(
          Outcome.of(Termination.LAUNCH_FAILED, requireNonNull(e.getMessage())));
    } catch (IOException e) {
      return new Start.NotBegun(Outcomes.unwritable(e));
    } catch (RuntimeException e) {
      return new Start.NotBegun(
          Outcome.of(
              Termination.LAUNCH_FAILED, "the agent failed: " + Words.printable(e.toString())));
    }
  }

  private Start start(Launch launch) throws LaunchFailure, IOException {
    Account account = policy.choose(launch.submitter());
    Account other = account.uid() == policy.agent().uid() ? null : account;
    Optional<String> workdir = workdir(launch);
    if (other != null) {
      outputs.give(launch.id(), other);
    }
    Scratch scratch = scratchSpace.create(launch.id(), other);
    String spare = scratch.folder().toString();
    try {
      Command command =
          new Command(
              launch.command(),
              environment.of(launch, account, other == null, scratch),
              workdir.orElse(Objects.requireNonNullElse(launch.submitter().folder(), spare)),
              workdir.isPresent() ? null : spare,
              outputs.file(launch.id(), OutputStreamName.STDOUT),
              outputs.file(launch.id(), OutputStreamName.STDERR),
              other);
      return new Start.Begun(supervisor.start(command), scratch);
    } catch (LaunchFailure e) {
      scratch.tidy();
      throw e;
    }
  }

  private static Optional<String> workdir(Launch launch) throws LaunchFailure {
    String workdir = launch.workdir();
    String folder = launch.submitter().folder();
    if (workdir == null || workdir.startsWith("/")) {
      return Optional.ofNullable(workdir);
    }
    if (folder == null) {
      throw new LaunchFailure(
          "the workdir "
              + Words.quote(workdir)
              + " is relative, and the job came from no folder; give a whole path");
    }
    return Optional.of(SAME_FOLDER.matcher(folder + "/" + workdir).replaceAll(""));
  }

  @Override
  public void close() {
    threads.shutdown();
  }
}
