package dev.candor.agent.gpu;

import static java.util.Objects.requireNonNull;

import dev.candor.agent.disk.StateFile;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Usage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;

/** Counts what each attempt's GPUs do, and leaves its counts for the next agent. */
public final class GpuMeter implements AutoCloseable {
  /** So that a stream of short tasks shares one nvidia-smi. */
  private static final long LINGER_MILLIS = 10_000;

  private final Gpus gpus;
  private final Path file;
  private final LongSupplier clock;
  private final Optional<Sampler> sampler;
  private final Set<String> offered;
  private final Map<String, Tally> tallies = new HashMap<>();

  /** Of the present round, in which each card has one. */
  private final Map<String, Reading> readings = new HashMap<>();

  private long lingerUntil = Long.MIN_VALUE;

  private record Saved(Map<String, Tally> tallies) {}

  /** The attempts are those that an earlier agent has left. */
  public GpuMeter(Gpus gpus, Path data, Set<AttemptId> attempts, LongSupplier clock) {
    this.gpus = gpus;
    this.clock = clock;
    file = data.resolve("gpu-use");
    offered = gpus.detected().stream().map(Device::card).collect(Collectors.toSet());
    sampler = gpus.tool().map(tool -> new Sampler(tool, this::take, this::isWanted));
    if (!offered.isEmpty()) {
      StateFile.read(file, Saved.class).ifPresent(saved -> tallies.putAll(saved.tallies()));
      tallies.keySet().retainAll(attempts.stream().map(AttemptId::toString).toList());
    }
    if (!tallies.isEmpty()) {
      sampler.ifPresent(Sampler::wake);
    }
  }

  /** The driver tells nvidia-smi nothing of what a MIG instance does. */
  public void begin(AttemptId id, List<Integer> assigned) {
    List<Device> devices = gpus.devices(assigned);
    if (!devices.isEmpty()
        && devices.stream().noneMatch(device -> device.isInstance() || device.card().isEmpty())) {
      synchronized (this) {
        List<String> cards = devices.stream().map(Device::card).toList();
        tallies.put(id.toString(), Tally.begin(cards, clock.getAsLong()));
        save();
      }
      sampler.ifPresent(Sampler::wake);
    }
  }

  public Usage addTo(Usage usage, AttemptId id) {
    return addTo(usage, id, clock.getAsLong());
  }

  /** As of its end. */
  public synchronized Usage addTo(Usage usage, AttemptId id, long at) {
    Tally tally = tallies.get(id.toString());
    return tally == null ? usage : tally.addTo(usage, at);
  }

  public synchronized void end(AttemptId id) {
    if (tallies.remove(id.toString()) != null) {
      lingerUntil = clock.getAsLong() + LINGER_MILLIS;
    }
  }

  private synchronized boolean isWanted() {
    return !tallies.isEmpty() || clock.getAsLong() < lingerUntil;
  }

  private synchronized void take(Reading reading) {
    if (!offered.contains(reading.card())) {
      return;
    }
    // A round in which some card is missing ends when the next begins.
    if (readings.containsKey(reading.card())) {
      count();
    }
    readings.put(reading.card(), reading);
    if (readings.size() == offered.size()) {
      count();
    }
  }

  private void count() {
    long now = clock.getAsLong();
    List<String> held = tallies.values().stream().flatMap(tally -> tally.cards().stream()).toList();
    tallies.replaceAll(
        (_, tally) ->
            readings.keySet().containsAll(tally.cards())
                ? tally.plus(
                    tally.cards().stream().map(card -> requireNonNull(readings.get(card))).toList(),
                    tally.cards().stream().anyMatch(card -> Collections.frequency(held, card) > 1),
                    now)
                : tally);
    readings.clear();
    save();
  }

  private void save() {
    try {
      StateFile.write(file, new Saved(tallies));
    } catch (IOException full) {
      // The next agent then finds a hole in the counts, and says "not measured".
    }
  }

  @Override
  public void close() {
    sampler.ifPresent(Sampler::close);
  }
}
