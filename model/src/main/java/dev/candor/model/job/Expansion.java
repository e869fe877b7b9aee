package dev.candor.model.job;

import dev.candor.model.document.Fields;
import dev.candor.model.document.Value;
import java.util.List;

/**
 * The size of a file's jobs once each group has its own copy of what its job gives it. It is known
 * before any copy is made, since a few KB of aliases and groups could stand for gigabytes.
 */
final class Expansion {
  private static final long MOST_FOR_A_JOB = 8 << 20;
  private static final long MOST_FOR_A_FILE = 32 << 20;

  /** What a value, and a group, take in memory beside their text. */
  private static final int VALUE_BYTES = 16;

  private static final int GROUP_BYTES = 256;

  private Expansion() {}

  static void check(List<Fields> jobs) {
    long total = 0;
    for (Fields job : jobs) {
      long size = size(job);
      total += size;
      if (size > MOST_FOR_A_JOB || total > MOST_FOR_A_FILE) {
        throw job.place("groups")
            .invalid(
                "with its aliases and groups written out, %s is past the limit of %s MiB; keep long texts in files that the tasks read, or submit in parts"
                    .formatted(
                        size > MOST_FOR_A_JOB ? "this job" : "this file",
                        (size > MOST_FOR_A_JOB ? MOST_FOR_A_JOB : MOST_FOR_A_FILE) >> 20));
      }
    }
  }

  private static long size(Fields job) {
    long groups = Math.max(1, job.members("groups").size());
    long size = groups * GROUP_BYTES;
    for (String key : JobReader.KEYS) {
      size +=
          job.get(key).map(Expansion::size).orElse(0L)
              * (JobReader.GROUP_KEYS.contains(key) ? groups : 1);
    }
    return size;
  }

  private static long size(Value value) {
    return VALUE_BYTES
        + switch (value) {
          case Value.Scalar scalar -> scalar.content().length();
          case Value.Empty _ -> 0;
          case Value.Sequence list -> list.items().stream().mapToLong(Expansion::size).sum();
          case Value.Mapping mapping ->
              mapping.members().stream()
                  .mapToLong(member -> member.key().length() + size(member))
                  .sum();
        };
  }
}
