package dev.candor.agent.attempt;

import dev.candor.agent.keeper.Ending;
import dev.candor.agent.keeper.KeeperMessage;
import dev.candor.agent.keeper.Progress;
import dev.candor.model.attempt.AttemptId;
import java.util.Set;

/** The talk with the keeper, as the loop sees it. */
public interface KeeperLine {
  /** Hears the keeper, on the loop. */
  interface Listener {
    void running(AttemptId id, Progress progress);

    void ended(AttemptId id, Ending ending);

    /** It has told of all that it knows. Whatever was sent before may not have reached it. */
    void ready(Set<String> known);

    void unavailable(String cause);
  }

  void listen(Listener listener);

  /** Returns false, and drops the message, while there is no keeper. */
  boolean send(KeeperMessage message);

  /** Call it when no task runs: one that an earlier agent started then makes way for a new one. */
  void renew();
}
