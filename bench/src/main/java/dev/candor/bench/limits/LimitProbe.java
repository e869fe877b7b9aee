package dev.candor.bench.limits;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One kind of request that goes to a stated limit, or just past it.
 *
 * @param body null for a GET
 * @param atOnce how many are under way together
 */
record LimitProbe(String name, String path, @Nullable String body, int atOnce) {
  private static final int MOST_JOBS = 10_000;

  /** Never runs, since no node has this. */
  private static final String WAITS = "command: x, resources: {absent: 1}";

  static String chain() {
    return IntStream.range(1, MOST_JOBS)
        .mapToObj(job -> "{name: j%s, %s, after: [j%s]}".formatted(job, WAITS, job - 1))
        .collect(Collectors.joining(",", "jobs: [{name: j0, " + WAITS + "},", "]"));
  }

  static String queues() {
    return IntStream.range(1, 10_000)
        .mapToObj(queue -> "q" + queue + ": {}")
        .collect(Collectors.joining(",", "queues: {default: {},", "}"));
  }

  /** The tail is the last job of the {@link #chain}. */
  static List<LimitProbe> all(String tail) {
    String groups =
        IntStream.range(0, 64)
            .mapToObj(group -> "g" + group + ": {}")
            .collect(Collectors.joining(",", "groups: {", "}"));
    String aliases =
        IntStream.range(0, 200)
            .mapToObj(name -> "V" + name + ": *v")
            .collect(Collectors.joining(","));
    String varied =
        IntStream.rangeClosed(1, MOST_JOBS)
            .mapToObj(job -> "{command: x, resources: {absent: " + job + "}}")
            .collect(Collectors.joining(",", "jobs: [", "]"));
    return List.of(
        submit("1 MB of env", "{%s, env: {A: %s}}".formatted(WAITS, "v".repeat(1 << 20))),
        submit("10,000 different jobs", varied),
        submit(
            "4 MB of env for 64 groups",
            "{%s, %s, env: {A: %s}}".formatted(WAITS, groups, "v".repeat(4_000_000))),
        submit(
            "The same by aliases",
            "{%s, %s, env: {A: &v %s, %s}}".formatted(WAITS, groups, "v".repeat(20_000), aliases)),
        submit("A body past 4 MiB", "#".repeat((4 << 20) + 1)),
        submit("2,000,000 values", "{command: [" + "a,".repeat(2_000_000) + "]}"),
        submit("Nesting past 64", "[".repeat(100_000)),
        submit("10,000,000 tasks", "{%s, count: 10000000}".formatted(WAITS)),
        submit("A gang of 4,096", "{%s, count: 4096, gang: true}".formatted(WAITS)),
        new LimitProbe(
            "A dry run behind the chain",
            "/v1/jobs?dry_run=true",
            "{command: x, after: ['%s']}".formatted(tail),
            2),
        new LimitProbe("why, behind the chain", "/v1/jobs/" + tail + "/why", null, 2),
        new LimitProbe("A list of 10,000 jobs", "/v1/jobs?limit=10000", null, 2),
        new LimitProbe("A list of 10,000 queues", "/v1/queues?limit=10000", null, 1),
        new LimitProbe("The whole history", "/v1/history", null, 1),
        new LimitProbe("Metrics", "/metrics", null, 1),
        new LimitProbe("1,000 waits", "/v1/jobs/" + tail + "?wait=20s", null, 1_000));
  }

  private static LimitProbe submit(String name, String file) {
    return new LimitProbe(name, "/v1/jobs", file, 1);
  }
}
