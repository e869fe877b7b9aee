package dev.candor.slurm.process;

import dev.candor.model.job.Inheritance;
import java.util.Map;
import java.util.Set;

/** Carries a shell's umask and soft limits to a program on another node. */
public final class ShellLimits {
  private static final Map<String, String> FLAGS =
      Map.of(
          "as", "v", "core", "c", "cpu", "t", "data", "d", "fsize", "f", "memlock", "l", "nofile",
          "n", "nproc", "u", "rss", "m", "stack", "s");
  private static final Set<String> NOT_IN_BYTES = Set.of("cpu", "nofile", "nproc");

  private ShellLimits() {}

  /** Commands of bash. A limit above the node's hard one becomes that. */
  public static String script(Inheritance inheritance) {
    StringBuilder script =
        new StringBuilder(inheritance.umask() == null ? "" : "umask " + inheritance.umask() + "\n");
    inheritance
        .limits()
        .forEach(
            (name, limit) ->
                script.append(
                    "ulimit -S%1$s %2$s 2>/dev/null || ulimit -S%1$s hard\n"
                        .formatted(
                            FLAGS.get(name),
                            limit == Inheritance.UNLIMITED
                                ? "unlimited"
                                : Long.toString(
                                    NOT_IN_BYTES.contains(name) ? limit : limit >> 10))));
    return script.toString();
  }
}
