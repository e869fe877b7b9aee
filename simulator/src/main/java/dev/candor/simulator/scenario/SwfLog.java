package dev.candor.simulator.scenario;

import dev.candor.model.config.Config;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.JobOptions;
import dev.candor.model.job.JobSpec;
import dev.candor.model.node.NodeAbilities;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Words;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/** Reads a log in the Standard Workload Format of the Parallel Workloads Archive. */
public final class SwfLog {
  /** A log tells of no grace, and of no pause before a retry. */
  public static final JobOptions NO_DELAYS =
      JobOptions.of(Map.of("retry_delay", "0s", "grace", "0s"));

  private static final int MAX_LINES = 5_000_000;
  private static final int FIELDS = 18;

  // The format numbers its fields from 1.
  private static final int JOB_NUMBER = 1;
  private static final int SUBMIT_TIME = 2;
  private static final int RUN_TIME = 4;
  private static final int ALLOCATED_PROCESSORS = 5;
  private static final int REQUESTED_PROCESSORS = 8;
  private static final int REQUESTED_TIME = 9;
  private static final int USER = 12;

  private static final Pattern SIZE_HEADER =
      Pattern.compile(";\\s*Max(Procs|Nodes)\\s*:\\s*(\\d{1,9})\\b.*", Pattern.CASE_INSENSITIVE);
  private static final Pattern NUMBER = Pattern.compile("-?\\d{1,11}(\\.\\d{1,12})?");
  private static final Pattern BLANKS = Pattern.compile("\\s+");

  private final Map<String, Long> sizes = new HashMap<>();
  private final List<SimulatedJob> jobs = new ArrayList<>();
  private int skipped;

  private SwfLog() {}

  public static boolean hasItsName(Path file) {
    String name = file.toString().toLowerCase(Locale.ROOT);
    return name.endsWith(".swf") || name.endsWith(".swf.gz");
  }

  /**
   * Makes one node of the machine's size, and one task of each row.
   *
   * @throws InvalidInput with the line and the cause
   */
  public static Scenario read(Path file) throws IOException {
    boolean zipped = file.toString().toLowerCase(Locale.ROOT).endsWith(".gz");
    SwfLog log = new SwfLog();
    try (InputStream bytes = Files.newInputStream(file);
        BufferedReader text =
            new BufferedReader(
                new InputStreamReader(
                    zipped ? new GZIPInputStream(bytes) : bytes, StandardCharsets.UTF_8))) {
      int number = 0;
      for (String line = text.readLine(); line != null; line = text.readLine()) {
        log.add(++number, line.replace("\uFEFF", "").strip());
      }
    }
    return log.scenario();
  }

  private void add(int line, String text) {
    if (line > MAX_LINES) {
      throw new InvalidInput(line, "the log is longer than the limit of " + MAX_LINES + " lines");
    }
    Matcher size = SIZE_HEADER.matcher(text);
    if (size.matches()) {
      sizes.put(size.group(1).toLowerCase(Locale.ROOT), Long.parseLong(size.group(2)));
    } else if (!text.isEmpty() && !text.startsWith(";")) {
      addRow(line, BLANKS.splitAsStream(text).toList());
    }
  }

  private void addRow(int line, List<String> row) {
    if (row.size() != FIELDS) {
      throw new InvalidInput(
          line,
          "a row has %s fields with blanks between them, and this one has %s"
              .formatted(FIELDS, row.size()));
    }
    double[] fields = new double[FIELDS + 1];
    for (int field = 1; field <= FIELDS; field++) {
      if (!NUMBER.matcher(row.get(field - 1)).matches()) {
        throw new InvalidInput(
            line,
            "field %s is %s, which is not a number of at most 11 digits"
                .formatted(field, Words.quote(row.get(field - 1))));
      }
      fields[field] = Double.parseDouble(row.get(field - 1));
    }
    long cores =
        (long)
            Math.ceil(
                fields[REQUESTED_PROCESSORS] > 0
                    ? fields[REQUESTED_PROCESSORS]
                    : fields[ALLOCATED_PROCESSORS]);
    if (fields[RUN_TIME] <= 0 || cores <= 0) {
      skipped++;
      return;
    }
    if (fields[SUBMIT_TIME] < 0) {
      throw new InvalidInput(line, "field 2, the submit time, is missing");
    }
    Duration limit =
        Duration.ofMillis(
            millis(fields[REQUESTED_TIME] > 0 ? fields[REQUESTED_TIME] : fields[RUN_TIME]));
    JobSpec spec = spec(row.get(JOB_NUMBER - 1), cores, limit);
    String user = fields[USER] < 0 ? "unknown" : row.get(USER - 1);
    jobs.add(
        new SimulatedJob(
            line,
            millis(fields[SUBMIT_TIME]),
            user,
            spec,
            millis(fields[RUN_TIME]),
            0,
            0,
            Scenario.NEVER,
            Collections.emptySortedMap()));
  }

  private static JobSpec spec(String name, long cores, Duration limit) {
    GroupSpec task =
        new GroupSpec(
            "",
            List.of(),
            1,
            cores(cores),
            Collections.emptySortedMap(),
            Collections.emptySortedMap(),
            null,
            limit,
            0,
            null);
    return new JobSpec(
        name, null, List.of(task), List.of(), Collections.emptySortedMap(), NO_DELAYS, null);
  }

  private static long millis(double seconds) {
    return Math.round(seconds * 1_000);
  }

  private static Resources cores(long count) {
    return Resources.of(Map.of(Resources.CPU, count * Resources.WHOLE));
  }

  private Scenario scenario() {
    long size = sizes.getOrDefault("procs", sizes.getOrDefault("nodes", 0L));
    if (size == 0) {
      throw new InvalidInput(
          0, "the header does not give the machine's size; add a line such as \"; MaxProcs: 128\"");
    }
    jobs.sort(Comparator.comparingLong(SimulatedJob::at));
    NodeSpec machine =
        new NodeSpec(
            "machine", cores(size), Collections.emptySortedMap(), "machine", NodeAbilities.ALL);
    return new Scenario(
        Config.parse(Config.DEFAULT_TEXT),
        List.of(machine),
        jobs,
        List.of(),
        Scenario.NEVER,
        skipped);
  }
}
