package dev.candor.importers.slurm;

import dev.candor.model.document.InvalidInput;
import dev.candor.model.document.Value;
import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Names;
import dev.candor.model.text.Words;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One line of sacct's output. */
record SacctRow(int line, List<String> headings, List<String> cells) {
  private static final Pattern UNKNOWN =
      Pattern.compile("(?i)|unknown|none|invalid|partition_limit|0?\\?");
  private static final Pattern COUNT = Pattern.compile("(\\d{1,7}(?:\\.\\d{1,3})?)([Kk]?)");

  /** sacct does not escape a | in a job's name, so what is too many belongs there. */
  static SacctRow of(int line, List<String> headings, List<String> cells) {
    int surplus = cells.size() - headings.size();
    int name = headings.indexOf("jobname");
    if (surplus < 0 || (surplus > 0 && name < 0)) {
      throw new InvalidInput(
          line,
          "this row has %s fields, and the headings have %s"
              .formatted(cells.size(), headings.size()));
    }
    List<String> fitted = new ArrayList<>(cells);
    fitted.subList(name + 1, name + 1 + surplus).clear();
    return new SacctRow(line, headings, fitted);
  }

  /** The first of these columns that has a value. */
  private Optional<Value> get(String... columns) {
    for (String column : columns) {
      int index = headings.indexOf(column.toLowerCase(Locale.ROOT));
      if (index >= 0 && !UNKNOWN.matcher(cells.get(index)).matches()) {
        return Optional.of(new Value.Scalar(column, line, cells.get(index)));
      }
    }
    return Optional.empty();
  }

  private <T> Optional<T> read(Function<String, T> reader, String... columns) {
    return get(columns).map(value -> value.as(reader));
  }

  private String id() {
    return read(Names::title, "JobID", "JobIDRaw")
        .orElseThrow(() -> new InvalidInput(line, "JobID is empty"));
  }

  boolean isStep() {
    return id().contains(".");
  }

  /** Empty for a job that never ran. */
  Optional<PastSlurmJob> job() {
    Long started = read(SacctRow::moment, "Start").orElse(null);
    if (started == null) {
      return Optional.empty();
    }
    // Unlike End less Start, Elapsed is right across a change of the clocks.
    long ran =
        read(text -> SlurmUnits.time(text).toSeconds(), "Elapsed")
            .or(() -> get("ElapsedRaw").map(raw -> (long) raw.integer(0, Integer.MAX_VALUE)))
            .or(() -> read(SacctRow::moment, "End").map(end -> end - started))
            .orElse(0L);
    Map<String, Long> amounts =
        read(SacctRow::tres, "AllocTRES", "ReqTRES").orElseGet(TreeMap::new);
    Long inTres = amounts.remove("node");
    int nodes =
        (int)
            Math.max(
                1,
                read(SacctRow::count, "NNodes", "AllocNodes", "ReqNodes")
                    .orElse(Objects.requireNonNullElse(inTres, 1L)));
    read(SacctRow::count, "AllocCPUS", "NCPUS", "ReqCPUS")
        .ifPresent(cores -> amounts.putIfAbsent(Resources.CPU, cores * Resources.WHOLE));
    long cores = amounts.getOrDefault(Resources.CPU, 0L) / Resources.WHOLE;
    if (ran <= 0 || cores == 0) {
      return Optional.empty();
    }
    read(text -> requestedMemory(text, cores, nodes), "ReqMem")
        .ifPresent(bytes -> amounts.putIfAbsent(Resources.MEMORY, bytes));
    SortedMap<String, String> labels = new TreeMap<>();
    for (String column : List.of("Partition", "Account", "QOS")) {
      read(Names::title, column)
          .ifPresent(value -> labels.put(column.toLowerCase(Locale.ROOT), value));
    }
    return Optional.of(
        new PastSlurmJob(
            line,
            id(),
            read(Names::dotted, "User", "UID").orElse("unknown"),
            Math.min(started, read(SacctRow::moment, "Eligible", "Submit").orElse(started)),
            started,
            ran,
            Resources.of(amounts).withoutZeros(),
            nodes,
            read(SlurmUnits::limit, "Timelimit", "TimelimitRaw")
                .flatMap(limit -> limit)
                .orElse(null),
            get("State")
                .filter(state -> state.text().matches("(?i)FAILED|OUT_OF_MEMORY|NODE_FAIL"))
                .isPresent(),
            labels));
  }

  private static long moment(String text) {
    try {
      long seconds =
          text.matches("\\d{9,11}")
              ? Long.parseLong(text)
              : LocalDateTime.parse(text.replace(' ', 'T')).toEpochSecond(ZoneOffset.UTC);
      return Math.clamp(seconds, 0, 99_999_999_999L);
    } catch (DateTimeParseException _) {
      throw new IllegalArgumentException(
          Words.quote(text)
              + " is not a time like 2026-03-01T09:30:00; run sacct without SLURM_TIME_FORMAT");
    }
  }

  /** sacct shortens 2048 to 2K. */
  private static long count(String text) {
    Matcher parts = COUNT.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException(Words.quote(text) + " is not a count");
    }
    return Math.min(
        Integer.MAX_VALUE,
        Math.round(Double.parseDouble(parts.group(1)) * (parts.group(2).isEmpty() ? 1 : 1024)));
  }

  /** Of "billing=8,cpu=8,gres/gpu=2,mem=32G,node=1", what a node offers, and how many nodes. */
  private static Map<String, Long> tres(String text) {
    Map<String, Long> amounts = new TreeMap<>();
    long typedGpus = 0;
    for (String pair : text.toLowerCase(Locale.ROOT).split(",", -1)) {
      String[] sides = pair.strip().split("=", 2);
      if (sides.length != 2) {
        throw new IllegalArgumentException(Words.quote(text) + " is not a list like cpu=8,mem=32G");
      }
      switch (sides[0]) {
        case "cpu" -> amounts.put(Resources.CPU, count(sides[1]) * Resources.WHOLE);
        case "gres/gpu" -> amounts.put(Resources.GPU, count(sides[1]) * Resources.WHOLE);
        case "mem" -> amounts.put(Resources.MEMORY, SlurmUnits.memory(sides[1]));
        case "node" -> amounts.put("node", count(sides[1]));
        default -> typedGpus += sides[0].startsWith("gres/gpu:") ? count(sides[1]) : 0;
      }
    }
    amounts.putIfAbsent(Resources.GPU, typedGpus * Resources.WHOLE);
    return amounts;
  }

  /** Before Slurm 21.08 it ends in c or n, for each core or each node. */
  private static long requestedMemory(String text, long cores, int nodes) {
    long each = SlurmUnits.memory(text.replaceFirst("[cn]$", ""));
    long times = text.endsWith("c") ? cores : text.endsWith("n") ? nodes : 1;
    if (each > Quantities.LARGEST / times) {
      throw new IllegalArgumentException(Words.quote(text) + " is too large");
    }
    return each * times;
  }
}
