package dev.candor.agent.gpu;

import dev.candor.agent.cgroup.DeviceNumber;
import dev.candor.agent.program.Program;
import dev.candor.model.text.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedSet;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks NVIDIA's driver for its devices. */
record NvidiaSmi(Program program, Duration patience, Path proc) {
  private static final Logger LOG = LoggerFactory.getLogger(NvidiaSmi.class);

  /** Linux has given this number to NVIDIA for good. */
  private static final int MAJOR = 195;

  /** Warnings about a device's health come on stdout too, between these lines. */
  private static final Pattern LINE =
      Pattern.compile("(\\d{1,4})(?:, *(GPU-[^,]*))?(?:, *([ -~]{0,100}))?");

  private static final Pattern INSTANCE =
      Pattern.compile("MIG +([!-~]{1,30}) +Device +(\\d{1,4}): \\(UUID: (MIG-[\\w/-]+)\\)");

  Inventory inventory() {
    try {
      List<MatchResult> cards = cards();
      return cards.isEmpty() ? Inventory.NONE : describe(cards);
    } catch (IOException e) {
      LOG.warn("detected no GPUs, since {}; fix that and restart the agent", e.getMessage());
      return Inventory.NONE;
    }
  }

  private List<MatchResult> cards() throws IOException {
    String answer = program.run(patience, "--query-gpu=index,uuid,name", "--format=csv,noheader");
    List<MatchResult> cards =
        answer
            .lines()
            .map(line -> LINE.matcher(line.strip()))
            .filter(Matcher::matches)
            .map(Matcher::toMatchResult)
            .toList();
    if (cards.isEmpty() && !answer.isBlank()) {
      throw new IOException("nvidia-smi answered " + Words.quote(answer.strip()));
    }
    return cards;
  }

  private Inventory describe(List<MatchResult> cards) throws IOException {
    Map<String, String> reports = reports();
    List<Device> devices = new ArrayList<>();
    SequencedSet<DeviceNumber> files = new LinkedHashSet<>();
    boolean allKnown = true;
    String listing = null;
    for (MatchResult line : cards) {
      String uuid = Objects.requireNonNullElse(line.group(2), "");
      String report = reports.getOrDefault(uuid, "");
      // The minor number follows the order in which the driver found the cards, not the bus.
      List<DeviceNumber> own =
          Stream.of(element(report, "minor_number"))
              .filter(minor -> minor.matches("\\d{1,3}"))
              .map(minor -> new DeviceNumber(MAJOR, Integer.parseInt(minor)))
              .toList();
      Device card =
          new Device(line.group(1), uuid, uuid, Objects.requireNonNullElse(line.group(3), ""), own);
      files.addAll(own);
      allKnown &= !own.isEmpty();
      if (element(report, "current_mig").equals("Enabled")) {
        listing = listing == null ? program.run(patience, "-L") : listing;
        devices.addAll(instances(card, report, listing));
      } else {
        devices.add(card);
      }
    }
    devices.forEach(device -> files.addAll(device.files()));
    allKnown &= devices.stream().noneMatch(device -> device.files().isEmpty());
    return new Inventory(List.copyOf(devices), allKnown ? List.copyOf(files) : List.of());
  }

  /** Each card's part of the full report, by its UUID. */
  private Map<String, String> reports() {
    Map<String, String> reports = new HashMap<>();
    try {
      for (String part : program.run(patience, "-q", "-x").split("<gpu id=", -1)) {
        reports.put(element(part, "uuid"), part);
      }
    } catch (IOException e) {
      LOG.warn(
          "can neither restrict tasks to their own GPUs nor find MIG instances, since {}",
          e.getMessage());
    }
    return reports;
  }

  /** Only the listing has their UUIDs, and only the report has what leads to their files. */
  private List<Device> instances(Device card, String report, String listing) {
    Capabilities capabilities = Capabilities.read(proc);
    Map<String, List<DeviceNumber>> files = new HashMap<>();
    for (DeviceNumber whole : card.files()) {
      for (String part : report.split("<mig_device>", -1)) {
        List<DeviceNumber> own =
            capabilities.of(
                whole.minor(),
                element(part, "gpu_instance_id"),
                element(part, "compute_instance_id"));
        if (!own.isEmpty()) {
          files.put(element(part, "index"), Stream.concat(Stream.of(whole), own.stream()).toList());
        }
      }
    }
    return Stream.of(listing.split("(?m)^GPU "))
        .filter(part -> part.contains("(UUID: " + card.uuid() + ")"))
        .flatMap(part -> INSTANCE.matcher(part).results())
        .map(
            line ->
                new Device(
                    card.id() + ":" + line.group(2),
                    line.group(3),
                    card.uuid(),
                    card.model() + " MIG " + line.group(1),
                    files.getOrDefault(line.group(2), List.of())))
        .toList();
  }

  /**
   * The text of the first so named, or none. A parser of XML would stay in memory on every node.
   */
  private static String element(String xml, String name) {
    Matcher element = Pattern.compile("<" + name + ">([^<]*)<").matcher(xml);
    return element.find() ? element.group(1).strip() : "";
  }
}
