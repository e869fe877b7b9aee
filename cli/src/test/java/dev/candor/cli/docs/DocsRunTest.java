package dev.candor.cli.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.cli.OnOneCluster;
import dev.candor.cli.Result;
import dev.candor.model.job.JobState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.ParseResult;

/** Runs the manual's commands against a real server and agent, with examples/cluster.yaml. */
class DocsRunTest extends OnOneCluster {
  private static final Path CONFIG = Page.ROOT.resolve("examples/cluster.yaml");
  private static final List<String> NEED_MORE =
      List.of(
          "server",
          "agent",
          "vouch",
          "up",
          "router",
          "restore",
          "clusters",
          "policy",
          "move",
          "shell",
          "exec",
          "forward");
  private static final List<String> AWAIT_AN_END = List.of("wait", "logs");

  /** Stdin, an absolute path, a URL, or a flag that picks a server or a federation's cluster. */
  private static final Pattern ELSEWHERE = Pattern.compile("-|[/~].*|.*://.*|--(server|cluster).*");

  private static final Pattern READERS_OWN_FILE =
      Pattern.compile("candor: cannot read (?!examples/).*: there is no such file or folder\n");

  private String ended;

  DocsRunTest() {
    super(Page.read(CONFIG).text());
  }

  @BeforeAll
  void layOut() throws IOException {
    try (Stream<Path> files = Files.walk(CONFIG.getParent())) {
      for (Path file : files.toList()) {
        Files.copy(file, folder.resolve(Page.ROOT.relativize(file)));
      }
    }
    for (String name : List.of("cluster.yaml", "new.yaml")) {
      Files.copy(CONFIG, folder.resolve(name));
    }
    Files.writeString(folder.resolve("job.yaml"), "command: echo hello");
    Files.writeString(folder.resolve("train.sh"), "#!/bin/sh\n#SBATCH --time=5\necho hello\n");
    ended = cluster.submit("--count=4", "--", "echo", "hello");
    cli.out("wait", ended);
  }

  static Stream<List<String>> commands() throws IOException {
    return Page.all().stream()
        .flatMap(Page::blocks)
        .filter(block -> !block.kind().equals("bash")) // GuidesTest runs those whole.
        .flatMap(block -> Shell.calls(block.text()).stream())
        .filter(words -> !words.isEmpty() && !NEED_MORE.contains(words.getFirst()))
        .filter(words -> words.stream().noneMatch(ELSEWHERE.asMatchPredicate()))
        .distinct();
  }

  @ParameterizedTest
  @MethodSource("commands")
  void itIsNotRefused(List<String> example) {
    List<String> words = new ArrayList<>(example);
    ParseResult parsed = DocsTest.parse(example).asCommandLineList().getLast().getParseResult();
    for (ArgSpec argument : parsed.matchedPositionals()) {
      for (String value : argument.originalStringValues()) {
        switch (argument.paramLabel()) {
          case "JOB" ->
              words.set(
                  words.indexOf(value),
                  AWAIT_AN_END.contains(words.getFirst()) ? ended : waitingJob());
          case "NODE" -> words.set(words.indexOf(value), "n1");
          default -> {}
        }
      }
    }
    if (words.contains("--after")) {
      words.set(words.indexOf("--after") + 1, ended);
    }
    boolean local = words.contains("--local");
    if (words.getFirst().equals("run") && !local) {
      // It would wait for ever for the GPUs or images that this node lacks.
      words.set(0, "submit");
    }

    String[] arguments = words.toArray(String[]::new);

    Result result = cli.run(arguments);
    cli.out("resume", "n1");
    cli.out("config", "apply", "cluster.yaml");
    if (READERS_OWN_FILE.matcher(result.err()).matches()) {
      return;
    }
    if (local && result.code() == 1) {
      assertThat(result.err())
          .as("a job may fail on purpose")
          .contains("failed")
          .doesNotContain("candor: ");
    } else {
      assertThat(result.code()).as("candor %s%n%s", String.join(" ", words), result.err()).isZero();
    }
  }

  /** One for which there is a remedy. */
  private String waitingJob() {
    String holder = cluster.submit("--", "sleep", "600");
    cluster.await(holder, job -> job.state() == JobState.RUNNING);
    return cluster.submit("--cpu", "2", "--", "true");
  }
}
