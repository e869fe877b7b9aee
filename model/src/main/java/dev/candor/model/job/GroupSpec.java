package dev.candor.model.job;

import dev.candor.model.resource.Resources;
import java.time.Duration;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * Identical tasks of a job. The one group of a plain job has an empty name.
 *
 * @param constraints null for none
 * @param named the resources that its file names, even with 0; its queue's defaults are for the
 *     rest. Set only between reading and admission
 */
public record GroupSpec(
    String name,
    List<String> command,
    int count,
    Resources resources,
    SortedMap<String, String> nodeSelector,
    SortedMap<String, String> env,
    @Nullable String workdir,
    @Nullable Duration timeLimit,
    int retries,
    @Nullable String image,
    @Nullable Constraints constraints,
    @Nullable List<String> named) {

  /** With no constraints, and a request that is settled. */
  public GroupSpec(
      String name,
      List<String> command,
      int count,
      Resources resources,
      SortedMap<String, String> nodeSelector,
      SortedMap<String, String> env,
      @Nullable String workdir,
      @Nullable Duration timeLimit,
      int retries,
      @Nullable String image) {
    this(
        name,
        command,
        count,
        resources,
        nodeSelector,
        env,
        workdir,
        timeLimit,
        retries,
        image,
        null,
        null);
  }

  public GroupSpec withCount(int count) {
    return new GroupSpec(
        name,
        command,
        count,
        resources,
        nodeSelector,
        env,
        workdir,
        timeLimit,
        retries,
        image,
        constraints,
        named);
  }

  public GroupSpec withTerms(Resources resources, @Nullable Duration timeLimit) {
    return new GroupSpec(
        name,
        command,
        count,
        resources,
        nodeSelector,
        env,
        workdir,
        timeLimit,
        retries,
        image,
        constraints,
        null);
  }

  /**
   * The first word of its command, or of the text that its shell is given. Empty if it has none.
   */
  public String program() {
    boolean script =
        command.size() == 3 && command.get(0).matches("(ba)?sh") && command.get(1).equals("-c");
    return command.isEmpty()
        ? ""
        : script ? command.get(2).strip().split("\\s", 2)[0] : command.getFirst();
  }
}
