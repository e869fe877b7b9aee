package dev.candor.scheduler.jobs;

import static java.util.Objects.requireNonNull;

import dev.candor.model.state.Unsuccessful;
import dev.candor.model.task.TaskList;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;

/** Positions among a job's tasks, in blocks that are saved one by one. */
final class PositionSet {
  private static final int BLOCK = Unsuccessful.BLOCK;

  private final NavigableMap<Integer, BitSet> blocks = new TreeMap<>();
  private final Set<Integer> unsaved = new TreeSet<>();
  private Map<Integer, TaskList> saved;
  private int size;

  PositionSet(Map<Integer, TaskList> stored) {
    saved = stored;
    stored.values().forEach(list -> list.runs().forEach(run -> add(run.first(), run.last() + 1)));
    unsaved.clear();
  }

  int size() {
    return size;
  }

  /** Adds those up to but not with {@code to}, and returns how many were new. */
  int add(int from, int to) {
    int before = size;
    for (int at = from; at < to; at = (at / BLOCK + 1) * BLOCK) {
      int block = at / BLOCK;
      BitSet bits = blocks.computeIfAbsent(block, _ -> new BitSet());
      int had = bits.cardinality();
      bits.set(at % BLOCK, Math.min(BLOCK, to - block * BLOCK));
      if (bits.cardinality() > had) {
        size += bits.cardinality() - had;
        unsaved.add(block);
      }
    }
    return size - before;
  }

  /** The first position from this one on that is not in the set. */
  int nextAbsent(int from) {
    int at = from;
    for (BitSet bits = blocks.get(at / BLOCK);
        bits != null && bits.get(at % BLOCK);
        bits = blocks.get(at / BLOCK)) {
      at += bits.nextClearBit(at % BLOCK) - at % BLOCK;
    }
    return at;
  }

  List<TaskList.Run> runs() {
    return blocks.keySet().stream().flatMap(block -> runs(block).stream()).toList();
  }

  private List<TaskList.Run> runs(int block) {
    BitSet bits = requireNonNull(blocks.get(block));
    List<TaskList.Run> runs = new ArrayList<>();
    for (int first = bits.nextSetBit(0);
        first >= 0;
        first = bits.nextSetBit(bits.nextClearBit(first))) {
      runs.add(
          new TaskList.Run(block * BLOCK + first, block * BLOCK + bits.nextClearBit(first) - 1));
    }
    return runs;
  }

  /** Gives all blocks, and hands over those that have changed. */
  Map<Integer, TaskList> save(BiConsumer<Integer, TaskList> changed) {
    if (!unsaved.isEmpty()) {
      Map<Integer, TaskList> next = new TreeMap<>(saved);
      for (int block : unsaved) {
        TaskList positions = TaskList.ofRuns(runs(block));
        next.put(block, positions);
        changed.accept(block, positions);
      }
      unsaved.clear();
      saved = next;
    }
    return saved;
  }
}
