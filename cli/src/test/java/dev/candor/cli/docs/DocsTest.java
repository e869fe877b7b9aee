package dev.candor.cli.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.candor.cli.Commands;
import dev.candor.cli.command.Context;
import dev.candor.model.config.Config;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.job.JobFile;
import dev.candor.model.text.Json;
import dev.candor.server.notices.Destinations;
import dev.candor.server.provider.ProviderSettings;
import dev.candor.simulator.scenario.ScenarioFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** The manual's examples and links, as far as they can be checked without a server. */
class DocsTest {
  static List<Page> pages() throws IOException {
    return Page.all();
  }

  private static Stream<Page.Block> blocks(String kind) throws IOException {
    return pages().stream().flatMap(Page::blocks).filter(block -> block.kind().equals(kind));
  }

  static Stream<Page.Block> yaml() throws IOException {
    try (Stream<Path> files = Files.list(Page.ROOT.resolve("examples"))) {
      List<Page.Block> examples =
          files
              .filter(file -> file.toString().endsWith(".yaml"))
              .sorted()
              .map(Page::read)
              .map(file -> new Page.Block(file.toString(), "yaml", file.text()))
              .toList();
      return Stream.concat(blocks("yaml"), examples.stream());
    }
  }

  static Stream<Page.Block> json() throws IOException {
    return blocks("json");
  }

  static Stream<Page.Block> java() throws IOException {
    return blocks("java");
  }

  @ParameterizedTest
  @MethodSource
  void yaml(Page.Block block) {
    assertThat(
            Stream.<Consumer<String>>of(
                    JobFile::parse,
                    Config::parse,
                    ScenarioFile::parse,
                    text -> ProviderSettings.parse(text, _ -> null),
                    text -> Destinations.parse(text, _ -> null))
                .map(reader -> refusal(reader, block.text())))
        .as("%s as each kind of file", block)
        .contains("");
  }

  private static String refusal(Consumer<String> reader, String text) {
    InvalidInput fault = catchThrowableOfType(InvalidInput.class, () -> reader.accept(text));
    return fault == null ? "" : fault.in("its line");
  }

  @ParameterizedTest
  @MethodSource
  void json(Page.Block block) {
    assertThat(Json.MAPPER.readerFor(Object.class).readValues(block.text()).readAll()).isNotEmpty();
  }

  @ParameterizedTest
  @MethodSource
  void java(Page.Block block, @TempDir Path folder) throws IOException {
    String source =
        """
        import module java.base;
        import dev.candor.client.*;
        import dev.candor.model.api.*;
        class Example { void run(String token) throws Exception { %s } }
        """
            .formatted(block.text());
    String file = Files.writeString(folder.resolve("Example.java"), source).toString();
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    int code = ToolProvider.getSystemJavaCompiler().run(null, errors, errors, "-proc:none", file);
    assertThat(code).as(errors.toString(StandardCharsets.UTF_8)).isZero();
  }

  static ParseResult parse(List<String> words) {
    return Commands.parser(Context.system(), words.isEmpty() ? "" : words.getFirst())
        .parseArgs(words.toArray(String[]::new));
  }

  @ParameterizedTest
  @MethodSource("pages")
  void theCommandsInBlocksParse(Page page) {
    for (Page.Block block : page.blocks().toList()) {
      assertThat(Shell.calls(block.text())).as(block.place()).allSatisfy(DocsTest::parse);
    }
  }

  @Test
  void theExamplesOfEveryHelpParse() {
    assertThat(helpExamples(Commands.parser(Context.system(), "")))
        .hasSizeGreaterThan(50)
        .allSatisfy(DocsTest::parse);
  }

  private static Stream<List<String>> helpExamples(CommandLine command) {
    String examples = String.join("\n", command.getCommandSpec().usageMessage().header());
    return Stream.concat(
        Shell.calls(examples).stream(),
        command.getSubcommands().values().stream().flatMap(DocsTest::helpExamples));
  }

  /** A sentence may leave arguments out, or write them as JOB and FILE. */
  @ParameterizedTest
  @MethodSource("pages")
  void theCommandsInSentencesNameOnlyWhatExists(Page page) {
    CommandLine root = Commands.parser(Context.system(), "");
    assertThat(page.spans().flatMap(span -> Shell.calls(span.replaceAll("[\\[\\]]", "")).stream()))
        .allSatisfy(
            words -> {
              CommandLine command = root;
              for (String word : words.stream().takeWhile(each -> !each.equals("--")).toList()) {
                if (word.startsWith("--") && !word.equals("--help")) {
                  assertThat(command.getCommandSpec().optionsMap().keySet()).contains(word);
                } else if (word.matches("[a-z]+") && !command.getSubcommands().isEmpty()) {
                  assertThat(command.getSubcommands().keySet()).contains(word);
                  command = command.getSubcommands().get(word);
                }
              }
            });
  }

  @ParameterizedTest
  @MethodSource("pages")
  void linksLeadSomewhere(Page page) {
    assertThat(page.links())
        .allSatisfy(
            link -> {
              String[] parts = link.split("#", 2);
              Path target = parts[0].isEmpty() ? page.file() : page.file().resolveSibling(parts[0]);
              assertThat(target).exists();
              if (parts.length > 1) {
                assertThat(Page.read(target).anchors()).contains(parts[1]);
              }
            });
  }

  @Test
  void aWrongCommandIsFoundHoweverItIsWritten() {
    Page page =
        new Page(
            Page.ROOT.resolve("page.md"),
            """
            Text.

                $ ./candor jobs > out   # not: candor this

            ```sh
            N=3; TOKEN=$(cat x) candor submit --count $N \\
              --name "a b" -- sh -c 'echo $N; true' | wc
            sudo /opt/candor/bin/candor wait $(candor sumbit …)
            ```
            """);
    assertThat(page.blocks().flatMap(block -> Shell.calls(block.text()).stream()))
        .containsExactly(
            List.of("jobs"),
            List.of("sumbit"),
            List.of("submit", "--count", "3", "--name", "a b", "--", "sh", "-c", "echo $N; true"),
            List.of("wait", "1"));
    assertThatThrownBy(() -> parse(List.of("sumbit")))
        .isInstanceOf(UnmatchedArgumentException.class);
  }
}
