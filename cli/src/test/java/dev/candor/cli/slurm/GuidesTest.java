package dev.candor.cli.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.cli.Installation;
import dev.candor.cli.Result;
import dev.candor.testkit.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The guides, typed into one shell from top to bottom, on the two hosts that MPI needs. */
class GuidesTest {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```bash\\n(.*?)^```$");

  @TempDir Path folder;

  @Test
  void eachCommandSucceedsAndDoesWhatTheTextSays() throws IOException {
    Needs.that(System.getProperty("user.name").equals("root"), "root");
    Map<String, String> env = new HashMap<>(Installation.trained());
    env.merge("PATH", ":" + Peers.folder("mpich").resolve("bin"), String::concat);
    env.put("HOME", folder.toString());
    env.merge("PATH", ":" + Peers.folder("jupyter").resolve("bin"), String::concat);
    Files.writeString(
        Files.createDirectory(folder.resolve(".jupyter")).resolve("jupyter_server_config.json"),
        "{\"ServerApp\": {\"allow_root\": true}}");
    Files.writeString(folder.resolve("guides"), commandsOf("researcher") + commandsOf("operator"));

    Result result =
        Installation.run(
            folder, env, Peers.resource("two-hosts").toString(), "bash", "-e", "guides");

    assertThat(result.code()).as(result.out() + result.err()).isZero();
    assertThat(result.out())
        .containsSubsequence(
            folder + "/env\n",
            "January 2027",
            "FileNotFoundError",
            "task 2 tried 0.02",
            "/lab?token=",
            "{\"version\":",
            "epoch 1 on 2 nodes",
            "epoch 2 on 2 nodes",
            "succeeded: 2",
            "spare",
            "new disks",
            "fan is loud");
    assertThat(result.out().lines().filter("n2"::equals)).as("ranks of MPI").hasSizeGreaterThan(1);
    assertThat(folder.resolve("usage.csv")).content().contains("user,root");
    assertThat(folder.resolve("imported.yaml")).content().contains("batch");
  }

  private static String commandsOf(String guide) throws IOException {
    return BLOCK
        .matcher(Files.readString(Path.of("../docs", guide + ".md")))
        .results()
        .map(block -> block.group(1))
        .collect(Collectors.joining());
  }
}
