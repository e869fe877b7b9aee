package dev.candor.cli.jobs;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags for what a task runs in. */
final class ProcessFlags {
  @Option(
      names = {"-e", "--env"},
      paramLabel = "NAME[=VALUE]",
      description =
          "A variable for the tasks, also in an image. With no value, this shell's. Repeatable.")
  private List<String> env = new ArrayList<>();

  @Option(
      names = "--workdir",
      paramLabel = "FOLDER",
      description = "Where tasks run. Default: the current folder.")
  private @Nullable String workdir;

  @Option(
      names = "--image",
      paramLabel = "IMAGE",
      description = "Run each task in a container of this image, such as python:3.13.")
  private @Nullable String image;

  void addTo(FlagDocument job, SettingFlags setting) {
    job.put("--workdir", workdir);
    job.put("--image", image);
    Map<String, String> variables = new LinkedHashMap<>();
    for (String word : env) {
      String[] sides = word.split("=", 2);
      variables.put(sides[0], sides.length == 2 ? sides[1] : setting.present(word));
    }
    job.putAll("env", FlagDocument.entries("--env", variables));
  }
}
