package dev.candor.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.cli.command.Context;
import dev.candor.cli.terminal.Output;
import dev.candor.model.document.Document;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What needs no server: help, wrong usage and bad files. */
class UsageTest {
  @TempDir Path folder;

  private Cli cli() {
    return new Cli(folder);
  }

  @Test
  void nothingIsSuggestedForWhatIsFarFromEveryCommandOrFlag() {
    assertThat(cli().run("frobnicate").err())
        .startsWith("candor: unknown command \"frobnicate\"\n");
    assertThat(cli().run("jobs", "--zzz").err()).startsWith("candor: unknown option \"--zzz\"\n");
  }

  private List<String> commandsUnder(String... path) {
    String help =
        cli().out(Stream.concat(Arrays.stream(path), Stream.of("--help")).toArray(String[]::new));
    assertThat(help).startsWith("Examples:\n");
    assertThat(help.lines().skip(1).findFirst().orElseThrow())
        .contains(("candor " + String.join(" ", path)).strip());
    List<String> commands = new ArrayList<>(List.of(String.join(" ", path)));
    help.lines()
        .dropWhile(line -> !line.equals("Commands:"))
        .skip(1)
        .takeWhile(line -> !line.isBlank())
        .forEach(
            line ->
                commands.addAll(
                    commandsUnder(
                        Stream.concat(Arrays.stream(path), Stream.of(line.strip().split(" ", 2)[0]))
                            .toArray(String[]::new))));
    return commands;
  }

  @Test
  void everyHelpOpensWithAnExampleAndEveryCommandIsInTheManual() throws IOException {
    List<String> commands = commandsUnder();
    assertThat(commands).contains("run", "preemptions", "config check", "token revoke");
    String manual = Files.readString(Path.of("../docs/commands.md"));
    commands.forEach(command -> assertThat(manual).contains("`" + command));
  }

  @Test
  void helpIsAlsoAWord() {
    assertThat(cli().out("help", "why")).isEqualTo(cli().out("why", "-h"));
    assertThat(cli().run().code()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      stauts 1                              | unknown command "stauts"; did you mean "status"?
      submit --memroy 1G -- true            | unknown option "--memroy"; did you mean "--memory"?
      status                                | missing required parameter: 'JOB'
      status 1 2                            | "2" is one argument too many
      status ..                             | ".." is not a valid name
      jobs --state runing                   | did you mean "running"?
      jobs --server head:7420               | "head:7420" is not a server's address
      clusters --server http://127.0.0.1:1 drain east | --server goes after drain
      clusters --json leave east            | --json goes after leave
      jobs --limit 0                        | "0" is not a whole number from 1
      submit                                | give a job file, or a command after --
      submit echo hello                     | put -- before a command
      submit job.yaml -- true               | not both
      submit --count 2 job.yaml             | --count is for a command after --
      submit --count many -- true           | --count: "many" is not a whole number
      submit --memory 512 -- true           | --memory: "512" without a unit means bytes
      submit --time-limit 5 -- true         | --time-limit: "5" is not a duration
      submit --resource mem=1G -- true      | --resource: unknown resource "mem"
      submit --resource seats=x -- true     | --resource: seats: "x" is not an amount
      submit --cpu 0 -- true                | --cpu: a task must ask for more than 0
      submit --gang -n 3 --max-parallel 2 -- true | --max-parallel: a gang runs all
      run --resources cpu=2 -- true         | --resources describes the node of --local
      run --config c.yaml -- true           | --config is for the server of --local
      run --local --server http://127.0.0.1:1 -- true | --local starts its own server
      preemptions --since yesterday         | "yesterday" is not a time
      preemptions --since 1h --until 2h     | --since is later than --until
      preemptions --csv --json              | choose one
      usage --csv --json                    | choose one
          update 1                              | give something to change
          update 1 --group a                    | give something to change
          update 1 --remedy 1 --cpu 2           | --remedy cannot be combined
          update 1 --any-node --node-selector a=b | choose one of --any-node and --node-selector
          update 1 --time-limit 5               | --time-limit: "5" is not a duration
          drain n1 --deadline soon              | "soon" is not a duration
          drain n1 n2 --dry-run                 | --dry-run takes one node
          submit --cpu 2 job.yaml               | --cpu is for a command after --
          submit --image a;b -- true            | --image: "a;b" is not an image's name
          submit --on-disconnect stpo -- true   | --on-disconnect: unknown value "stpo"
          agent --max-output 100                | "100" without a unit means bytes
          server --listen 7420                  | "7420" is not HOST:PORT
      server --tls-cert cert.pem            | --tls-cert and --tls-key go together
      server --kubeconfig k --in-cluster    | give --kubeconfig or --in-cluster, and not both
      server --task-namespace tasks         | --task-namespace goes with --kubeconfig
      server --task-namespace My/Tasks      | "My/Tasks" is not a namespace
      agent --resources cpu                 | "cpu" is not NAME=AMOUNT
      """)
  void wrongUsageGetsASentenceAndCode2(String line, String sentence) {
    Result result = cli().run(line.split(" ", -1));
    assertThat(result.err()).contains(sentence).hasLineCount(2);
    assertThat(result.out()).isEmpty();
    assertThat(result.code()).isEqualTo(2);
  }

  @Test
  void aConfigurationIsCheckedWithNoServer() throws IOException {
    Files.writeString(folder.resolve("bad.yaml"), "queues:\n  lab:\n    wieght: 2\n");
    assertThat(cli().run("config", "check", "bad.yaml"))
        .isEqualTo(
            new Result(1, "", "bad.yaml:3: unknown key \"wieght\"; did you mean \"weight\"?\n"));
    assertThat(cli().reading("queues: {a: {queues: {b: {}}}}").out("config", "check", "-"))
        .isEqualTo("<stdin> is valid, with 2 queues: a, a.b\n");
  }

  @Test
  void aFileThatCannotBeUsedIsNamed() throws IOException {
    Files.write(folder.resolve("huge"), new byte[Document.MAX_BYTES + 1]);
    assertThat(cli().run("submit", "none.yaml"))
        .isEqualTo(
            new Result(1, "", "candor: cannot read none.yaml: there is no such file or folder\n"));
    assertThat(cli().run("submit", "huge").err())
        .isEqualTo("huge: the file is larger than the limit of 4 MiB\n");
    assertThat(cli().reading("name: a\ncomand: x").run("run", "--local", "-").err())
        .startsWith("<stdin>:2: unknown key");
  }

  @ParameterizedTest
  @CsvSource({
    "Broken pipe, 141, ''",
    "No space left on device, 1, 'candor: cannot write the output: No space left on device'"
  })
  void aClosedPipeIsQuietButAFullDiskIsNot(String cause, int code, String said) {
    OutputStream failing =
        new OutputStream() {
          @Override
          public void write(int unused) throws IOException {
            throw new IOException(cause);
          }
        };
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Context context =
        new Context(
            InputStream.nullInputStream(),
            new Output(failing, 0, false),
            new Output(err, 0, false),
            Map.of(),
            folder,
            Clock.systemUTC());
    assertThat(Main.run(context, "--help")).isEqualTo(code);
    assertThat(err.toString(UTF_8).strip()).isEqualTo(said);
  }

  @Test
  void aClosedPipeIsKnownInTheSystemsOwnLanguage() throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(Caches.argumentsFor("config"));
    command.addAll(List.of(Main.class.getName(), "config", "check", "-"));
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().putAll(Map.of("LC_ALL", "C.UTF-8", "LANGUAGE", "de"));
    Process process = builder.start();
    process.getInputStream().close();
    try (OutputStream stdin = process.getOutputStream()) {
      stdin.write("queues: {a: {}}".getBytes(UTF_8));
    }
    assertThat(process.waitFor()).isEqualTo(141);
  }
}
