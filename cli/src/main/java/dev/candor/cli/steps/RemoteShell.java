package dev.candor.cli.steps;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Failure;
import dev.candor.cli.connect.Retries;
import dev.candor.client.CandorClient;
import dev.candor.client.Step;
import dev.candor.model.step.StepMessage;
import dev.candor.model.text.Words;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Stands in for ssh when mpirun starts its daemons in the members of a gang. */
public record RemoteShell(Context context, CandorClient client) {
  /**
   * The daemon is left in the background, where it outlasts a restart of the server, and ends with
   * its task. The step stays for a second, to tell if it could not start.
   */
  private static final String DETACH =
      """
      log=$(mktemp) || exit
      setsid "${SHELL:-sh}" -c "$0" </dev/null >"$log" 2>&1 &
      for _ in 1 2 3 4 5 6 7 8 9 10; do
        sleep 0.1
        kill -0 $! 2>/dev/null || { cat "$log" >&2; rm "$log"; wait $!; exit; }
      done
      rm "$log"
      """;

  /** The words are ssh's: options, a host, and a command for the shell there. */
  public int run(List<String> typed, Map<String, String> env) throws InterruptedException {
    List<String> words = typed.stream().dropWhile(word -> word.startsWith("-")).toList();
    String job =
        context
            .variable("CANDOR_JOB")
            .filter(_ -> words.size() > 1)
            .orElseThrow(
                () ->
                    new Failure(
                        "this is what mpirun calls inside a gang, with a host and a command; see 'candor exec'"));
    int member = member(words.getFirst());
    try (Step step = new Retries(context).ask(() -> client.step(job, member))) {
      step.send(
          StepMessage.Open.exec(
                  List.of("sh", "-c", DETACH, String.join(" ", words.subList(1, words.size()))))
              .withEnv(env));
      while (true) {
        switch (step.receive()) {
          case StepMessage.Bytes(int _, byte[] bytes) -> context.err().write(bytes);
          case StepMessage.Ended end -> {
            return Console.conclude(context, job, end, false);
          }
          default -> {}
        }
      }
    }
  }

  private int member(String host) {
    if (host.matches("task-\\d{1,9}")) {
      return Integer.parseInt(host.substring("task-".length()));
    }
    return Stream.of("CANDOR_NODES", "CANDOR_PEERS")
        .mapToInt(name -> List.of(context.variable(name).orElse("").split(",", -1)).indexOf(host))
        .filter(rank -> rank >= 0)
        .findFirst()
        .orElseThrow(() -> new Failure("no member of this gang is on " + Words.quote(host)));
  }
}
