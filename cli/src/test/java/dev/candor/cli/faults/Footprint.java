package dev.candor.cli.faults;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a process holds.
 *
 * @param files the files and folders beneath its data folder
 */
record Footprint(long residentMebibytes, long threads, long descriptors, long files) {
  static Footprint of(long pid, Path data) throws IOException {
    Path process = Path.of("/proc", Long.toString(pid));
    List<String> status = Files.readAllLines(process.resolve("status"));
    return new Footprint(
        field(status, "VmRSS:") / 1024,
        field(status, "Threads:"),
        process.resolve("fd").toFile().list().length,
        beneath(data.toFile()).count());
  }

  /** The cgroups, in every hierarchy, beneath the one that holds the cgroup of this process. */
  static List<File> parentsOfCgroups(List<String> procSelfCgroup) {
    return procSelfCgroup.stream()
        .filter(line -> line.contains("/candor-"))
        .map(line -> line.split(":", 3))
        .flatMap(
            parts ->
                Stream.of(parts[1], "unified")
                    .map(hierarchy -> new File("/sys/fs/cgroup/" + hierarchy + parts[2])))
        .map(File::getParentFile)
        .filter(File::isDirectory)
        .distinct()
        .toList();
  }

  /** Unlike Files.walk, this does not mind what vanishes meanwhile. */
  static Stream<File> beneath(File folder) {
    return Stream.ofNullable(folder.listFiles())
        .flatMap(Arrays::stream)
        .flatMap(file -> Stream.concat(Stream.of(file), beneath(file)));
  }

  private static long field(List<String> status, String name) {
    String line = status.stream().filter(each -> each.startsWith(name)).findAny().orElseThrow();
    return Long.parseLong(line.replaceAll("\\D", ""));
  }

  @Override
  public String toString() {
    return "%4d MiB %3d threads %3d descriptors %5d files"
        .formatted(residentMebibytes, threads, descriptors, files);
  }
}
