package dev.candor.importers.slurm;

import dev.candor.importers.source.Setting;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Words;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a script asks of its one node, and the variables that tell it so. */
final class Allocation {
  private static final int MOST = 1_000_000;
  private static final Pattern COUNTED = Pattern.compile("(?:(.*):)?(\\d{1,6})");

  private final Setting options;
  private final Map<String, Long> amounts = new TreeMap<>();
  private final SortedMap<String, String> variables = new TreeMap<>();
  private final int tasks;

  Allocation(Setting options) {
    this.options = options;
    options.exactly("--nodes").ifPresent(Allocation::checkOneNode);
    Optional<Integer> perNode = number("--ntasks-per-node", "SLURM_NTASKS_PER_NODE");
    Optional<Integer> asked = number("--ntasks", "SLURM_NTASKS").or(() -> perNode);
    if (perNode.isPresent() && asked.orElseThrow() > perNode.orElseThrow()) {
      throw severalNodes(options.require("--ntasks-per-node"));
    }
    tasks = asked.orElse(1);
    if (tasks > 1 && perNode.isEmpty() && options.exactly("--nodes").isEmpty()) {
      options
          .require("--ntasks")
          .approximate("one node must hold them all, where Slurm could use several");
    }
    asked.ifPresent(count -> set(count, "SLURM_NTASKS", "SLURM_NPROCS"));
    set(tasks, "SLURM_TASKS_PER_NODE");
    long gpus = gpus();
    Optional<Integer> perTask = number("--cpus-per-task", "SLURM_CPUS_PER_TASK");
    long cores =
        perTask.isPresent() || gpus == 0
            ? (long) tasks * perTask.orElse(1)
            : Math.max(tasks, gpus * number("--cpus-per-gpu", "SLURM_CPUS_PER_GPU").orElse(0));
    if (cores > Quantities.LARGEST / Resources.WHOLE) {
      throw options
          .require(perTask.isPresent() ? "--cpus-per-task" : "--cpus-per-gpu")
          .invalid("is too large");
    }
    amounts.put(Resources.CPU, cores * Resources.WHOLE);
    set(cores, "SLURM_CPUS_ON_NODE", "SLURM_JOB_CPUS_PER_NODE");
    if (gpus > 0) {
      amounts.put(Resources.GPU, gpus * Resources.WHOLE);
      set(gpus, "SLURM_GPUS_ON_NODE");
    }
    memory(cores, gpus);
  }

  Resources resources() {
    return Resources.of(amounts);
  }

  Map<String, String> variables() {
    return variables;
  }

  private static void checkOneNode(Setting nodes) {
    if (!nodes.text().matches("\\d+(-\\d+)?")) {
      throw nodes.invalid(Words.quote(nodes.text()) + " is not a number of nodes");
    }
    if (!nodes.text().matches("1(-\\d+)?")) {
      throw severalNodes(nodes);
    }
  }

  private static InvalidInput severalNodes(Setting cause) {
    return cause.invalid(
        "a script runs on one node; for several, start the program with 'candor submit --gang --count N -- PROGRAM'");
  }

  private Optional<Integer> number(String option, String variable) {
    Optional<Integer> number = options.exactly(option).map(given -> given.take().integer(1, MOST));
    number.ifPresent(value -> set(value, variable));
    return number;
  }

  private void set(long value, String... names) {
    Arrays.stream(names).forEach(name -> variables.put(name, Long.toString(value)));
  }

  /** On one node, each way to ask for them is a lower bound. */
  private long gpus() {
    long gpus = options.exactly("--gres").map(this::readGres).orElse(0L);
    for (String suffix : List.of("", "-per-node", "-per-task")) {
      Setting option = options.exactly("--gpus" + suffix).orElse(null);
      if (option != null) {
        variables.put(
            "SLURM_GPUS" + suffix.replace('-', '_').toUpperCase(Locale.ROOT), option.text());
        long count =
            Arrays.stream(option.text().split(",", -1))
                .mapToLong(each -> count(option, each))
                .sum();
        gpus = Math.max(gpus, suffix.equals("-per-task") ? count * tasks : count);
      }
    }
    return gpus;
  }

  /** Gives the GPUs, and asks for the rest by their names. */
  private long readGres(Setting gres) {
    long gpus = 0;
    for (String entry : gres.text().split(",", -1)) {
      String[] sides = entry.strip().replaceFirst("^gres[:/]", "").split(":", 2);
      String rest = sides.length == 1 ? "1" : sides[1];
      if (sides[0].equalsIgnoreCase(Resources.GPU)) {
        gpus += count(gres, COUNTED.matcher(rest).matches() ? rest : rest + ":1");
      } else if (!sides[0].equalsIgnoreCase("none")) {
        String name = gres.take().as(_ -> Quantities.name(sides[0]));
        String amount =
            rest.replaceFirst("^.*:", "").replaceFirst("^\\D.*", "1").replaceFirst("[mM]$", "Mi");
        amounts.put(name, gres.take().as(_ -> Quantities.parse(name, amount)));
        gres.approximate(
            "it needs an agent that offers %s with --resources, of whatever type".formatted(name));
      }
    }
    return gpus;
  }

  /** Reads [TYPE:]COUNT. */
  private static long count(Setting option, String text) {
    Matcher parts = COUNTED.matcher(text.strip());
    if (!parts.matches()) {
      throw option.invalid(Words.quote(text) + " is not a number of GPUs like 2 or a100:2");
    }
    if (parts.group(1) != null) {
      option.approximate(
          "any GPU will do, not only "
              + Words.quote(parts.group(1))
              + "; a queue that is bound to a pool chooses the kind");
    }
    return Long.parseLong(parts.group(2));
  }

  private void memory(long cores, long gpus) {
    List<Setting> given =
        Stream.of("--mem", "--mem-per-cpu", "--mem-per-gpu")
            .flatMap(key -> options.exactly(key).stream())
            // An option of the command line has no line, and goes before the script's.
            .sorted(Comparator.comparing(each -> each.peek().line() > 0))
            .toList();
    if (given.isEmpty()) {
      return;
    }
    Setting option = given.getFirst();
    given.stream().skip(1).forEach(other -> other.drop(option.key() + " is given too"));
    long each = option.take().as(SlurmUnits::memory);
    long times =
        switch (option.key()) {
          case "--mem-per-cpu" -> cores;
          case "--mem-per-gpu" -> gpus;
          default -> 1;
        };
    if (each == 0 || times == 0) {
      option.approximate("the task holds no memory, and has no limit on it");
    } else if (each > Quantities.LARGEST / times) {
      throw option.invalid("is too large");
    } else {
      amounts.put(Resources.MEMORY, each * times);
      String name = option.key().equals("--mem") ? "--mem-per-node" : option.key();
      set(
          Math.ceilDiv(each, 1 << 20),
          "SLURM_" + name.substring(2).replace('-', '_').toUpperCase(Locale.ROOT));
    }
  }
}
