package dev.candor.agent.cgroup;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the folders of a process's own cgroups. */
final class Mounts {
  private Mounts() {}

  /**
   * Those that it may make cgroups in: of each v1 controller, and of v2 as {@code UNIFIED}.
   *
   * @param process its folder in /proc
   * @param instead a cgroup that stands for its own in every hierarchy
   */
  static Map<Controller, Path> writable(Path process, @Nullable String instead) throws IOException {
    Map<Controller, Path> found = new EnumMap<>(Controller.class);
    List<String> mounts = lines(process.resolve("mountinfo"));
    for (String membership : lines(process.resolve("cgroup"))) {
      String[] fields = membership.split(":", 3);
      Path own = Path.of(Objects.requireNonNullElse(instead, fields[2]));
      List<String> names = List.of(fields[1].split(",", -1));
      for (Controller controller : Controller.values()) {
        if (controller.isV1()
            ? names.contains(controller.kernelName())
            : controller == Controller.UNIFIED && fields[1].isEmpty()) {
          mounts.stream()
              .flatMap(mount -> folder(mount, controller, own).stream())
              .filter(
                  folder ->
                      Files.isWritable(folder) && Files.isWritable(folder.resolve("cgroup.procs")))
              .findFirst()
              .ifPresent(folder -> found.put(controller, folder));
        }
      }
    }
    return found;
  }

  /**
   * In v2, that takes the right to write to the nearest cgroup that holds both ends of the move.
   */
  static boolean mayMoveTo(Path process, String target) throws IOException {
    Path common =
        lines(process.resolve("cgroup")).stream()
            .filter(membership -> membership.startsWith("0::"))
            .map(membership -> Path.of(membership.substring("0::".length())))
            .findFirst()
            .orElse(Path.of("/"));
    while (!Path.of(target).startsWith(common) && common.getParent() != null) {
      common = common.getParent();
    }
    return writable(process, common.toString()).containsKey(Controller.UNIFIED);
  }

  private static List<String> lines(Path file) throws IOException {
    return new String(Files.readAllBytes(file), StandardCharsets.UTF_8).lines().toList();
  }

  /** In a container, a mount may show only a part of its hierarchy. */
  private static Optional<Path> folder(String mount, Controller controller, Path own) {
    List<String> fields = List.of(mount.split(" ", -1));
    String type = fields.get(fields.indexOf("-") + 1);
    boolean matches =
        controller.isV1()
            ? type.equals("cgroup")
                && List.of(fields.getLast().split(",", -1)).contains(controller.kernelName())
            : type.equals("cgroup2");
    // A cgroup outside the namespace's root shows as "/..", and is none of ours.
    if (!matches || !own.equals(own.normalize()) || !own.startsWith(fields.get(3))) {
      return Optional.empty();
    }
    return Optional.of(Path.of(fields.get(4)).resolve(Path.of(fields.get(3)).relativize(own)));
  }
}
