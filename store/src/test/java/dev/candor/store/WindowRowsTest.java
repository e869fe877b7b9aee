package dev.candor.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.event.Event;
import dev.candor.model.resource.Resources;
import dev.candor.model.window.Window;
import dev.candor.model.window.WindowView;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WindowRowsTest extends OnBothDatabases {
  private static final long DAY = Days.MILLIS;

  private static Window window(long number, long until) {
    return new Window(
        number, List.of("n1"), 2_000, until, List.of("ann"), "a course", "root", 1_500, null);
  }

  @Test
  void aLoadHasTheLiveOnesAndTheNewestAndAHistoryThoseOfItsPeriod() {
    Window ended = window(1, 3_000);
    Window open = window(2, 9 * DAY);
    Window removed = window(3, 9 * DAY).removed(4_000);
    store.commit(
        Stream.of(ended, open, window(3, 9 * DAY), removed)
            .<Event>map(Event.WindowSaved::new)
            .toList(),
        List.of(),
        2 * DAY);

    assertThat(reopen(2 * DAY).state().windows()).containsExactly(open, removed);
    assertThat(store.history(3_500, 5_000, 100, _ -> Resources.NONE).orElseThrow().windows())
        .containsExactly(WindowView.of(open, 5_000), WindowView.of(removed, 5_000));
    assertThat(store.history(0, 1_500, 100, _ -> Resources.NONE).orElseThrow().windows()).isEmpty();
  }

  @Test
  void pruningLeavesTheNewest() throws SQLException {
    store.commit(
        List.of(new Event.WindowSaved(window(1, 3_000)), new Event.WindowSaved(window(2, 3_000))),
        List.of(),
        2 * DAY);
    while (store.prune(DAY)) {
      assertThat(store.prunedTo()).isEqualTo(DAY);
    }

    assertThat(number("SELECT min(id) FROM node_windows")).isEqualTo(2);
  }
}
