package dev.candor.slurm.submit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.candor.client.Step;
import dev.candor.client.UnreachableException;
import dev.candor.model.step.StepMessage;
import dev.candor.model.task.TaskSignal;
import dev.candor.model.text.Words;
import dev.candor.slurm.command.Getopt;
import dev.candor.slurm.command.Options;
import dev.candor.slurm.command.Session;
import dev.candor.slurm.command.SlurmCommand;
import dev.candor.slurm.command.SlurmError;
import dev.candor.slurm.process.Environments;
import dev.candor.slurm.process.Kill;
import dev.candor.slurm.request.Interactive;
import dev.candor.slurm.request.JobOptionTable;
import dev.candor.slurm.request.Unavailable;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Holds an allocation while a command runs on this machine. */
public final class Salloc implements SlurmCommand {
  /** Tells the job's variables, ends them with an empty one, and exits as it is told. */
  private static final List<String> HOLDER =
      List.of("sh", "-c", "env -0; printf '\\0'; read -r code; exit \"${code:-1}\"");

  @Override
  public String usage() {
    return "[OPTION...] [COMMAND [ARGUMENT...]]";
  }

  @Override
  public Getopt getopt() {
    return JobOptionTable.SALLOC;
  }

  @Override
  public Map<String, String> refused() {
    return JobOptionTable.REFUSED;
  }

  @Override
  public Options parse(List<String> words) {
    return getopt().parseUpToCommand(words, 0);
  }

  @Override
  public int run(Session session, Options typed) throws InterruptedException {
    Options options = JobOptionTable.ofVariables(session.env(), "SALLOC_").then(typed);
    List<String> command =
        typed.operands().isEmpty()
            ? List.of(session.variable("SHELL").orElse("/bin/sh"))
            : typed.operands();
    Optional<TaskSignal> onRevoke =
        options.as(
            "kill-command", name -> name.isEmpty() ? TaskSignal.TERM : TaskSignal.parse(name));
    try (Interactive job =
            new Interactive(
                session,
                "salloc",
                options,
                typed.operands().isEmpty() ? "interactive" : command.getFirst());
        Step holder = job.enter(HOLDER, Map.of(), false)) {
      Map<String, String> variables = variables(holder);
      job.remark("Granted job allocation " + job.id());
      Process process = start(session, options, command, variables);
      CompletableFuture<Void> ended =
          CompletableFuture.runAsync(
              () -> {
                String cause = awaitEnd(holder);
                if (process.isAlive()) {
                  session.tell(
                      "salloc: Job allocation %s has been revoked: %s".formatted(job.id(), cause));
                  onRevoke.ifPresent(signal -> Kill.send(signal.name(), List.of(process.pid())));
                }
              },
              Thread::startVirtualThread);
      int code = process.waitFor();
      job.remark("Relinquishing job allocation " + job.id());
      byte[] line = (code + "\n").getBytes(UTF_8);
      holder.write(line, 0, line.length);
      ended.join();
      return code;
    } catch (Unavailable fault) {
      throw fault.after("Job submit/allocate failed");
    }
  }

  private static Map<String, String> variables(Step holder) throws InterruptedException {
    ByteArrayOutputStream told = new ByteArrayOutputStream();
    while (!told.toString(ISO_8859_1).endsWith("\0\0")) {
      switch (holder.receive()) {
        case StepMessage.Bytes(int stream, byte[] bytes) when stream == StepMessage.Bytes.STDOUT ->
            told.writeBytes(bytes);
        case StepMessage.Ended end ->
            throw new SlurmError("the allocation ended as it began: " + end.message());
        default -> {}
      }
    }
    return Stream.of(told.toString(UTF_8).split("\0", -1))
        .filter(pair -> pair.startsWith("SLURM_"))
        .map(pair -> pair.split("=", 2))
        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
  }

  private static Process start(
      Session session, Options options, List<String> command, Map<String, String> variables) {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .inheritIO()
            .directory(session.folder().resolve(options.text("chdir").orElse("")).toFile());
    Map<String, String> env = new HashMap<>(session.env());
    // Inside a job, those would lead srun back to that one.
    env.keySet()
        .removeIf(
            name ->
                name.startsWith("CANDOR_BATCH_")
                    || (name.startsWith("SLURM") && session.env().containsKey("SLURM_JOB_ID")));
    env.putAll(variables);
    Environments.replace(builder, env);
    // Keys at the terminal are for the command.
    Stream.of("INT", "TSTP", "TTOU").forEach(signal -> session.onSignal(signal, () -> {}));
    try {
      return builder.start();
    } catch (IOException _) {
      throw new SlurmError(
          "_fork_command: Unable to find command " + Words.quote(command.getFirst()));
    }
  }

  private static String awaitEnd(Step holder) {
    try {
      while (true) {
        if (holder.receive() instanceof StepMessage.Ended end) {
          return Objects.requireNonNullElse(end.message(), "its task has ended");
        }
      }
    } catch (UnreachableException lost) {
      return "this command " + lost.getMessage();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return "interrupted";
    }
  }
}
