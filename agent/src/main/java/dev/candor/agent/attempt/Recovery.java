package dev.candor.agent.attempt;

import dev.candor.agent.disk.Entry;
import dev.candor.agent.disk.Journal;
import dev.candor.agent.disk.Scratch;
import dev.candor.agent.disk.ScratchSpace;
import dev.candor.agent.process.Leader;
import dev.candor.agent.process.Orphans;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.text.Words;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Settles the attempts that were running when the last agent on this folder was cut short. */
public final class Recovery {
  private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);

  private Recovery() {}

  /** Only a parent learns how a process ends, so the tasks are killed and the attempts lost. */
  public static void run(Journal journal, ScratchSpace scratchSpace) throws IOException {
    List<Entry> unfinished =
        journal.entries().stream().filter(entry -> !(entry instanceof Entry.Result)).toList();
    if (unfinished.isEmpty()) {
      return;
    }
    List<Leader> leaders = new ArrayList<>();
    Set<String> marks = new HashSet<>();
    for (Entry entry : unfinished) {
      if (entry instanceof Entry.Started started) {
        leaders.add(started.leader());
      }
      scratchSpace
          .places(entry.id())
          .forEach(place -> marks.add(Environment.CHECKPOINT + "=" + place.checkpoint()));
    }
    Orphans.kill(leaders, marks);
    for (Entry entry : unfinished) {
      List<Scratch> places = scratchSpace.places(entry.id());
      journal.write(lost(entry, places));
      places.forEach(Scratch::tidy);
    }
    LOG.warn(
        "the last agent did not shut down, so {} ended as node_lost",
        Words.count(unfinished.size(), "attempt"));
  }

  private static Entry.Result lost(Entry entry, List<Scratch> places) {
    String message = "the agent died while it was starting the task";
    String workdir = null;
    if (entry instanceof Entry.Started started) {
      workdir = started.workdir();
      message =
          Orphans.hasRebootedSince(started.leader())
              ? "the machine restarted before the task's end was recorded"
              : "the agent died while the task ran; its next start killed whatever was left";
    }
    Long checkpointAt =
        places.stream().flatMap(place -> place.checkpointAt().stream()).findAny().orElse(null);
    return new Entry.Result(
        entry.id(),
        Outcome.of(Termination.NODE_LOST, message),
        workdir,
        System.currentTimeMillis(),
        checkpointAt);
  }
}
