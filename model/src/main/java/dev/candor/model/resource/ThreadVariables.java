package dev.candor.model.resource;

import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The variables that tell a task how many threads to start. */
public final class ThreadVariables {
  /**
   * MKL, OpenBLAS, BLIS and NumExpr follow the first. Their own variables stay unset, or a script
   * that sets the first would not be obeyed.
   */
  public static final List<String> NAMES =
      List.of(
          "OMP_NUM_THREADS",
          "NUMBA_NUM_THREADS",
          "RAYON_NUM_THREADS",
          "JULIA_CPU_THREADS",
          "GOMAXPROCS");

  /** The number that Candor gave. */
  public static final String COUNT = "CANDOR_THREADS";

  /** Which of them were Candor's to set, with spaces between. */
  public static final String OURS = "CANDOR_THREAD_VARIABLES";

  private ThreadVariables() {}

  /** Those that no user has set or changed, in a task with these variables. */
  public static List<String> untouched(Map<String, String> env) {
    List<String> ours = List.of(env.getOrDefault(OURS, "").split(" ", -1));
    return NAMES.stream()
        .filter(ours::contains)
        .filter(name -> !env.containsKey(name) || Objects.equals(env.get(name), env.get(COUNT)))
        .toList();
  }
}
