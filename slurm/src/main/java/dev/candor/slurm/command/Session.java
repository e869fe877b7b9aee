package dev.candor.slurm.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.candor.client.CandorClient;
import dev.candor.client.Step;
import dev.candor.model.job.Inheritance;
import dev.candor.model.step.StepMessage;
import dev.candor.model.text.Words;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** All that a command takes from the process that it runs in. */
public interface Session {
  Map<String, String> env();

  /** As a whole path. */
  Path folder();

  Clock clock();

  InputStream in();

  void out(byte[] bytes);

  void err(byte[] bytes);

  CandorClient client();

  /** Repeats the request for as long as a server may take to come back. */
  <T> T patiently(Supplier<T> request) throws InterruptedException;

  /** What a job takes along from this shell. */
  Inheritance inheritance(boolean withVariables);

  /** For a command that is to have this process's streams, and with a terminal its size. */
  StepMessage.Open opening(StepMessage.Kind kind, List<String> command, boolean terminal);

  /** Waits for an interactive job to start, and opens its main step. Empty if it ends first. */
  Optional<Step> awaitMain(String job, StepMessage.Open open) throws InterruptedException;

  /** Joins a step that has started to this process's streams and signals, until it ends. */
  StepMessage.Ended attach(Step step, boolean terminal) throws InterruptedException;

  /** Whether its streams are all one terminal. */
  boolean hasTerminal();

  /** From now on the signal, named without SIG, only runs the action. */
  void onSignal(String name, Runnable action);

  /** An empty one counts as unset. */
  default Optional<String> variable(String name) {
    return Optional.ofNullable(env().get(name)).filter(value -> !value.isEmpty());
  }

  default void print(String line) {
    out((line + "\n").getBytes(UTF_8));
  }

  default void print(List<String> lines) {
    if (!lines.isEmpty()) {
      print(String.join("\n", lines));
    }
  }

  /** One line on stderr. */
  default void tell(String line) {
    err((Words.printable(line) + "\n").getBytes(UTF_8));
  }
}
