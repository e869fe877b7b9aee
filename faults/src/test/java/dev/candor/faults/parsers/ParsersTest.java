package dev.candor.faults.parsers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Seeded damage to sound inputs. {@code faults/fuzz} goes much further. */
class ParsersTest {
  private static final int ROUNDS = 400;
  private static final List<String> ODD =
      List.of(
          "",
          "0",
          "-1",
          "9999999999",
          "9223372036854775807",
          "1e400",
          "NaN",
          "null",
          "[]",
          "{}",
          "\"",
          "%",
          "\0",
          "\r",
          "\u00e9",
          "*a",
          ":",
          "|",
          "\\");

  @TempDir Path scratch;

  private static List<Path> seeds(Parser parser) throws IOException {
    Path own = Path.of("src/test/resources/seeds", parser.name().toLowerCase(Locale.ROOT));
    try (Stream<Path> files = Files.list(own)) {
      return files.sorted().toList();
    }
  }

  @ParameterizedTest
  @EnumSource
  void damagedInputIsRefusedOrCanBeUsed(Parser parser) throws IOException {
    Random random = new Random(1);
    assertThat(seeds(parser)).isNotEmpty();
    for (Path seed : seeds(parser)) {
      assertThat(parser.read(Files.readAllBytes(seed), scratch)).as(seed.toString()).isTrue();
      List<String> words = List.of(Files.readString(seed).split("\\b", -1));
      for (int round = 0; round < ROUNDS; round++) {
        List<String> damaged = new ArrayList<>(words);
        for (int left = random.nextInt(1, 3); left > 0; left--) {
          List<String> from = random.nextBoolean() ? ODD : words;
          damaged.set(random.nextInt(damaged.size()), from.get(random.nextInt(from.size())));
        }
        String text = String.join("", damaged);
        assertThatCode(() -> parser.read(text.getBytes(UTF_8), scratch))
            .as("%s", text)
            .doesNotThrowAnyException();
      }
    }
  }

  /** What fuzzing has found. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      AGENT  | {"type":"output","base64":"}"}                  | false
      KEEPER | ENDED id=1.1.1-a leader_cpu=x .                 | true
      KEEPER | ENDED id=1.1.1-a cause=unheard_of missing=of .  | true
      KEEPER | RUNNING id=1.1.1-a remover=x remover_variable= . | true
      KEEPER | RUNNING id=1.0.1-a peak=7 .                     | true
      """)
  void aFindingStaysMended(Parser parser, String input, boolean taken) throws IOException {
    assertThat(parser.read(input.getBytes(UTF_8), scratch)).isEqualTo(taken);
  }
}
