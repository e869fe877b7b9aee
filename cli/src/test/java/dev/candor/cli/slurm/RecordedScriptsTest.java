package dev.candor.cli.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Each script in slurm/scripts prints under Candor what it has printed under a real Slurm. */
class RecordedScriptsTest {
  private static final Path SCRIPTS = Path.of("../slurm/scripts").toAbsolutePath();

  /** What Slurm prints and Candor does not, as docs/migrating.md lists it. */
  private static final Map<String, String> LEFT_OUT = Map.of("sacct-cancelled", " by <uid>");

  /** CI has time for only some. */
  private static final int EVERY = Integer.getInteger("scripts.every", 1);

  @TempDir static Path folder;
  private static ThreeNodes cluster;
  private static ExecutorService three;

  @BeforeAll
  static void start() throws IOException {
    cluster = new ThreeNodes(folder);
    three = Executors.newFixedThreadPool(3);
  }

  @AfterAll
  static void stop() throws IOException {
    three.close();
    cluster.close();
  }

  @TestFactory
  List<DynamicTest> scripts() throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    try (Stream<Path> files = Files.list(SCRIPTS)) {
      List<Path> all = files.filter(file -> file.toString().endsWith(".sh")).sorted().toList();
      assertThat(all).hasSizeGreaterThanOrEqualTo(60);
      for (int place = 0; place < all.size(); place += EVERY) {
        Path script = all.get(place);
        String name = script.getFileName().toString().replace(".sh", "");
        Future<String> result =
            three.submit(() -> cluster.bash(folder, "'%s/run' '%s'".formatted(SCRIPTS, script)));
        tests.add(
            DynamicTest.dynamicTest(
                name,
                () ->
                    assertThat(result.get())
                        .as(name)
                        .isEqualTo(
                            Files.readString(SCRIPTS.resolve(name + ".out"))
                                .replace(LEFT_OUT.getOrDefault(name, ""), ""))));
      }
    }

    return tests;
  }
}
