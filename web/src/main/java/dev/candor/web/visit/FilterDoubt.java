package dev.candor.web.visit;

import dev.candor.model.api.QueueView;
import dev.candor.model.text.Words;
import dev.candor.web.words.Link;
import java.util.List;
import java.util.Optional;

/** An empty list may mean that nothing happened, or that a name in its filter is misspelt. */
public final class FilterDoubt {
  private FilterDoubt() {}

  /** What is wrong with the filter's queue or user, if anything is. */
  public static Optional<String> of(Visit visit) {
    Link all = visit.passing("cluster").with("limit", Api.MOST);
    String queue = visit.parameter("queue");
    String user = visit.parameter("user");
    if (queue != null) {
      List<String> queues =
          visit.api().list("/v1/queues", all, QueueView.class).items().stream()
              .map(QueueView::name)
              .distinct()
              .toList();
      if (!queues.contains(queue)) {
        return Optional.of(
            "no queue is named %s; %s".formatted(Words.quote(queue), Words.suggest(queue, queues)));
      }
    }
    if (user != null
        && visit
            .api()
            .list("/v1/jobs", all.with("user", user).with("limit", 1), Object.class)
            .items()
            .isEmpty()) {
      return Optional.of("no job of a user named %s is known".formatted(Words.quote(user)));
    }
    return Optional.empty();
  }
}
