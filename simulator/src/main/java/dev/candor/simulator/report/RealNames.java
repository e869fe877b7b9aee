package dev.candor.simulator.report;

import dev.candor.model.job.Job;
import dev.candor.model.text.Message;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the jobs of a replay are really called. Its scenario names each by its real id, and its
 * scheduler numbers them anew, so the scheduler's sentences have both wrong.
 */
public final class RealNames {
  private final Map<String, String> byRealId;
  private final Map<Long, String> realIds = new HashMap<>();

  /** The map is empty for a scenario that is no history. */
  public RealNames(Map<String, String> byRealId) {
    this.byRealId = byRealId;
  }

  public void add(Job accepted) {
    if (byRealId.containsKey(accepted.spec().name())) {
      realIds.put(accepted.id(), accepted.spec().name());
    }
  }

  /** Null outside a replay. */
  public @Nullable String of(String job) {
    return byRealId.get(job);
  }

  /** Turns "job 2 (41)" into "job 41 (train)". */
  public String restore(Message message) {
    StringBuilder text = new StringBuilder(message.text());
    // From the last, so that the places of the others hold.
    for (Message.Reference reference : message.references().reversed()) {
      String id = realIds.get(reference.job());
      if (id != null) {
        int end = reference.at() + Long.toString(reference.job()).length();
        String standIn = " (" + id + ")";
        if (message.text().startsWith(standIn, end)) {
          text.replace(end, end + standIn.length(), " (" + of(id) + ")");
        }
        text.replace(reference.at(), end, id);
      }
    }
    return text.toString();
  }
}
