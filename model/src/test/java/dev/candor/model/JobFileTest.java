package dev.candor.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;

import dev.candor.model.document.Document;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.JobFile;
import dev.candor.model.job.JobSpec;
import dev.candor.model.resource.Resources;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobFileTest {
  private static final String CLEAN =
      """
      name: café
      command: [python, train.py]
      resources: {cpu: 2, memory: 16Gi}
      time_limit: 90m
      gang: true
      """;

  private static JobSpec read(String text) {
    return JobFile.parse(text).jobs().getFirst();
  }

  @Test
  void onlyTheCommandIsRequired() {
    JobSpec job = read("command: /usr/bin/echo $SECRET");

    assertThat(job)
        .extracting(
            JobSpec::name,
            JobSpec::queue,
            spec -> spec.options().retryDelay(),
            spec -> spec.options().grace())
        .containsExactly("echo", null, Duration.ofSeconds(10), Duration.ofSeconds(30));
    assertThat(job.group(0))
        .extracting(GroupSpec::command, GroupSpec::count, GroupSpec::resources)
        .containsExactly(List.of("sh", "-c", "/usr/bin/echo $SECRET"), 1, Resources.parse("cpu=1"));
    assertThat(read("command: PASSWORD=a/b run").name()).isEqualTo("job");
  }

  @Test
  void scalarsMeanWhatTheyLookLike() {
    GroupSpec group =
        read("{command: [true, 010, 1.10], env: {A: no, B: 1e3, C: }, time_limit: '01:30:00'}")
            .group(0);

    assertThat(group.command()).containsExactly("true", "010", "1.10");
    assertThat(group.env()).containsOnly(entry("A", "no"), entry("B", "1e3"), entry("C", ""));
  }

  @Test
  void groupsTakeTheJobsValuesUnlessTheyGiveTheirOwn() {
    JobSpec job =
        read(
            "{command: a, env: {X: 1, Y: 1}, resources: {memory: 1Gi}, groups: {one: , two: {command: [b], count: 3, env: {Y: 2}, resources: {cpu: 4}}}}");

    assertThat(job.taskCount()).isEqualTo(4);
    assertThat(job.group(0).command()).endsWith("a");
    assertThat(job.group(3))
        .extracting(GroupSpec::name, GroupSpec::env, GroupSpec::resources)
        .containsExactly("two", Map.of("X", "1", "Y", "2"), Resources.parse("cpu=4,memory=1Gi"));
  }

  @Test
  void aFileAsPeopleSaveItMeansTheSame() {
    String windows = "\uFEFF" + CLEAN.replace("\n", "  \r\n\r\n");
    String typed =
        "---\n"
            + CLEAN
                .replace("time_limit: 90m", "Time-Limit: 01:30:00")
                .replace("16Gi", "16 gb")
                .replace("true", "Yes")
                .replace("cpu: 2", "CPU: 2000m")
            + "---\n";
    String json =
        "{\n\t\"name\":\"caf\\u00e9\",\n\t\"command\":[\"python\",\"train.py\"],\n\t\"resources\":{\"cpu\":2.0,\"memory\":17179869184},\n\t\"time_limit\":\"1.5h\",\"gang\":true,\"queue\":null\n}";

    assertThat(
            Stream.of(
                    windows.getBytes(StandardCharsets.UTF_8),
                    windows.getBytes(StandardCharsets.UTF_16LE),
                    typed.getBytes(StandardCharsets.UTF_8),
                    json.getBytes(StandardCharsets.UTF_8))
                .map(bytes -> read(Document.decode(bytes))))
        .containsOnly(read(CLEAN));
  }

  @Test
  void textInAnotherEncodingIsRefusedNotGuessed() {
    assertThatThrownBy(() -> Document.decode(CLEAN.getBytes(StandardCharsets.ISO_8859_1)))
        .hasMessage("the text is not UTF-8; save the file as UTF-8");
  }

  @Test
  void anchorsAndMergesWork() {
    JobFile file =
        JobFile.parse("jobs:\n- &base {name: a, command: x, retries: 2}\n- {<<: *base, name: b}");

    assertThat(file.jobs())
        .extracting(JobSpec::name, job -> job.group(0).retries())
        .containsExactly(tuple("a", 2), tuple("b", 2));
    assertThat(file.line(1, "queue")).isEqualTo(3);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      command: x\\ntime_limt: 1h                 | 2: unknown key "time_limt"; did you mean "time_limit"?
      command: x\\nresources: {mem: 1G}          | 2: unknown resource "mem"; did you mean "memory"?
      command: x\\nmemory: 1G                    | 2: unknown key "memory"; write it as resources: {memory: ...}
      name: a                                    | 1: "command" is missing
      command: []                                | 1: command: is empty
      command: x\\ncommand: y                    | 2: command: is given twice
      command: x\\ncount: 0                      | 2: count: "0" is not a whole number from 1 to 10000000
      command: x\\ntime_limit: 30                | 2: time_limit: "30" is not a duration with a unit; write it like 90s, 1h30m, 2d or 01:30:00
      command: x\\ngang: maybe                   | 2: gang: "maybe" is neither true nor false
      command: x\\nresources: {gpu: 1.5}         | 2: resources: gpu must be a part of one device, such as 0.5, or a whole number of devices
      command: x\\nresources: {cpu: 0}           | 2: resources: a task must ask for more than 0 of something
      {command: x, gang: true, count: 5000}      | 1: gang: 5000 tasks are more than the limit of 4096 for a gang
      {command: x, gang: on, count: 2, max_parallel: 1} | 1: max_parallel: a gang runs all of its 2 tasks at once
      {command: x, name: "a\\e[2J"}              | 1: name: "a\\u001b[2J" must be one line of at most 200 printable characters
      command: "a\\0"                            | 1: command: must not hold a NUL character
      {command: x, env: {"a\\ud800": b}}         | 1: holds half of a surrogate pair, which is no character
      command: "a\\ud800"                        | 1: command: holds half of a surrogate pair, which is no character
          name:\u00A0a\\ncommand: x                  | 1: a no-break space stands here, which YAML does not take for a space; type it again
          {command: x, resources: {memory: 512k}}    | 1: resources: no program runs in less than 1 MiB of memory
          {command: x, image: --privileged}          | 1: image: "--privileged" is not an image's name; write it like python:3.13 or registry.example.org/team/app
          {command: x, on_disconnect: stp}           | 1: on_disconnect: unknown value "stp"; did you mean "stop"?
          - command: x                               | 1: put a list of jobs under the key "jobs"
      job: [{command: x}]                        | 1: unknown key "job"; did you mean "jobs"?
      command: x\\n---\\ncommand: y              | 3: a second document starts here; a file holds one
      command: [ls, *.txt]                       | 1: * starts an alias in YAML; put text that starts with * in quotes
      """)
  void aWrongFileIsRefusedWithLineAndCause(String text, String refusal) {
    assertThat(Refusals.of(JobFile::parse, text)).isEqualTo(refusal);
  }

  @Test
  void brokenSyntaxNamesItsLine() {
    assertThat(Refusals.of(JobFile::parse, "name: a\ncommand: [x\ncount: 2"))
        .startsWith("3: not valid YAML or JSON: ")
        .endsWith("from line 2)");
  }

  @Test
  void numbersMayBeSpeltAsProgramsWriteThem() {
    assertThat(read("{command: x, count: 20.0, resources: {cpu: 1.5E+00, memory: 2e9}}"))
        .isEqualTo(read("{command: x, count: 20, resources: {cpu: 1.5, memory: 2000000000}}"));
    assertThat(Refusals.of(JobFile::parse, "{command: x, count: 2.000}"))
        .contains("not a whole number");
  }

  @Test
  void depthAndAliasBombsAreRefused() {
    String bomb =
        IntStream.range(1, 12)
            .mapToObj(
                level ->
                    "a%s: &a%s [%s]".formatted(level, level, ("*a" + (level - 1) + ",").repeat(9)))
            .collect(Collectors.joining("\n", "a0: &a0 x\n", ""));

    assertThat(Refusals.of(JobFile::parse, "[".repeat(100_000)))
        .isEqualTo("1: nested deeper than the limit of 64 levels");
    assertThat(Refusals.of(JobFile::parse, bomb))
        .endsWith("aliases expand to more than the limit of 16 MiB");
  }

  @Test
  void aCharacterMaySpanTwoOfTheParsersBuffers() {
    String text = "😀".repeat(300_000);
    for (String each : List.of(text, "a" + text)) {
      assertThat(read("command: [" + each + "]").group(0).command()).containsExactly(each);
    }
  }
}
