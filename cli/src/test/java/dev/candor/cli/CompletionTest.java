package dev.candor.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompletionTest {
  /** What bash does for a tab, with its fallback to files. */
  private static final String PRESS_TAB =
      """
      . ./script
      files=yes
      compopt() { [ "$*" != '+o default' ] || files=; }
      COMP_LINE=$1; COMP_WORDS=($1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
      _complete_candor
      [ -n "${COMPREPLY[*]}" ] || [ -z "$files" ] || COMPREPLY=($(compgen -f "${COMP_WORDS[-1]}"))
      printf %s "${COMPREPLY[*]}"
      """;

  @TempDir static Path folder;

  @BeforeAll
  static void write() throws IOException {
    Files.writeString(folder.resolve("script"), new Cli(folder).out("completion"));
    Files.createFile(folder.resolve("job.yaml"));
  }

  @ParameterizedTest
  @CsvSource({
    "candor sub, submit",
    "candor token rev, revoke",
    "candor submit --time-l, --time-limit",
    "candor jobs --state w, waiting",
    "candor submit jo, job.yaml"
  })
  void aTabOffers(String line, String offer) throws Exception {
    Process bash =
        new ProcessBuilder("bash", "-c", PRESS_TAB, "bash", line)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    assertThat(new String(bash.getInputStream().readAllBytes(), UTF_8)).isEqualTo(offer);
  }
}
