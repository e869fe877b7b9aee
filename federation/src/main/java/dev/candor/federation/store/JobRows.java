package dev.candor.federation.store;

import dev.candor.model.api.RoutingView;
import dev.candor.model.job.JobId;
import dev.candor.model.job.JobState;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/** The table of the jobs that came through routers. */
record JobRows(Handle handle) {
  /** In place of a state, for a job of which its cluster knows nothing. */
  private static final String FORGOTTEN = "forgotten";

  /**
   * A cluster that was restored from a backup can give a number a second time, if it has not yet
   * reached this store. The later job counts.
   */
  Home add(Home home) {
    handle
        .createUpdate(
            """
        INSERT INTO jobs (cluster, number, ticket) SELECT :cluster, unnest(:numbers), :ticket
        ON CONFLICT (cluster, number) DO UPDATE SET ticket = excluded.ticket, ended_as = NULL, moved_to = NULL""")
        .bind("cluster", home.cluster())
        .bindArray("numbers", Long.class, home.jobs())
        .bind("ticket", home.ticket())
        .execute();
    for (int i = 0; i < home.replaces().size(); i++) {
      JobId old = home.replaces().get(i);
      handle.execute(
          "UPDATE jobs SET moved_to = ? WHERE cluster = ? AND number = ?",
          new JobId(home.cluster(), home.jobs().get(i)).toString(),
          old.cluster(),
          old.number());
    }
    return home;
  }

  Optional<RoutedJob> find(JobId id) {
    return handle
        .select(
            "SELECT ticket, routing, ended_as, moved_to FROM jobs JOIN homes USING (ticket) WHERE jobs.cluster = ? AND number = ?",
            id.cluster(),
            id.number())
        .map(
            (row, _) -> {
              boolean forgotten = FORGOTTEN.equals(row.getString("ended_as"));
              return new RoutedJob(
                  row.getString("ticket"),
                  Rows.json(row, "routing", RoutingView.class),
                  forgotten || row.getString("ended_as") == null
                      ? null
                      : Rows.code(row, "ended_as", JobState.class),
                  forgotten,
                  row.getString("moved_to") == null ? null : Rows.id(row.getString("moved_to")));
            })
        .findOne();
  }

  long last(String cluster) {
    return handle
        .select("SELECT coalesce(max(number), 0) FROM jobs WHERE cluster = ?", cluster)
        .mapTo(long.class)
        .one();
  }

  List<Long> live(String cluster, long after, int limit) {
    return handle
        .select(
            "SELECT number FROM jobs WHERE cluster = ? AND number > ? AND ended_as IS NULL ORDER BY number LIMIT ?",
            cluster,
            after,
            limit)
        .mapTo(long.class)
        .list();
  }

  Map<Long, JobId> moved(String cluster) {
    return handle
        .select(
            "SELECT number, moved_to FROM jobs WHERE cluster = ? AND ended_as IS NULL AND moved_to IS NOT NULL",
            cluster)
        .map((row, _) -> Map.entry(row.getLong("number"), Rows.id(row.getString("moved_to"))))
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** A file may hold secrets, and is of no more use once its last job has ended. */
  int end(String cluster, Map<Long, JobState> states, List<Long> forgotten) {
    List<Long> numbers = Stream.concat(states.keySet().stream(), forgotten.stream()).toList();
    List<String> ends =
        numbers.stream()
            .map(number -> Optional.ofNullable(states.get(number)))
            .map(state -> state.map(JobState::code).orElse(FORGOTTEN))
            .toList();
    Set<String> tickets =
        handle
            .createQuery(
                """
        UPDATE jobs SET ended_as = ended.state FROM unnest(:numbers, :states) AS ended (number, state)
        WHERE cluster = :cluster AND jobs.number = ended.number RETURNING ticket""")
            .bindArray("numbers", Long.class, numbers)
            .bindArray("states", String.class, ends)
            .bind("cluster", cluster)
            .mapTo(String.class)
            .set();
    return handle
        .createUpdate(
            """
        UPDATE homes SET file = NULL, inheritance = NULL WHERE ticket = ANY(:tickets)
        AND NOT EXISTS (SELECT 1 FROM jobs WHERE jobs.ticket = homes.ticket AND ended_as IS NULL)""")
        .bindArray("tickets", String.class, tickets)
        .execute();
  }

  List<Unfinished> unfinished(String cluster) {
    return handle
        .select(
            """
        SELECT ticket, needs, json_agg(number ORDER BY number) AS numbers FROM jobs JOIN homes USING (ticket)
        WHERE jobs.cluster = ? AND ended_as IS NULL AND moved_to IS NULL GROUP BY ticket, needs ORDER BY min(number)""",
            cluster)
        .map(
            (row, _) ->
                new Unfinished(
                    row.getString("ticket"),
                    Rows.numbers(row, "needs"),
                    Rows.numbers(row, "numbers")))
        .list();
  }
}
