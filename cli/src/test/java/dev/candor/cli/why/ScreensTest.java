package dev.candor.cli.why;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.cli.Screen;
import dev.candor.cli.command.Context;
import dev.candor.model.api.JobView;
import dev.candor.model.api.WhyView;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The layout of {@code why}, for more than a small live cluster can show at once. */
class ScreensTest {
  private final Context context = new Screen().context();

  private static JobView job(String more) {
    return Screen.view(
        JobView.class,
        "{'id': '41', 'name': 'train', 'user': 'ada', 'queue': 'lab', 'submitted_at': '2026-03-01T09:00:00Z', %s}"
            .formatted(more));
  }

  private String waiting(String more) {
    WhyView why =
        Screen.view(
            WhyView.class,
            """
            {'reason': 'resources', 'message': 'it needs 4 GPUs, and 1 is free', 'obstacles': [], 'notes': [],
             'blockers': [], 'holders': [], 'ahead': {}, 'nodes': {}, 'waited_seconds': {}, 'remedies': [],
             'endings': [], %s}
            """
                .formatted(more));
    return new WaitScreen(context, job("'state': 'waiting'"), why).text() + "\n";
  }

  @Test
  void aCrowdedWaitFitsOneScreen() {
    String holders =
        IntStream.rangeClosed(10, 29)
            .mapToObj(
                id ->
                    "{'job': '%s', 'name': 'sweep', 'user': 'bob', 'queue': 'guests', 'tasks': 2, 'resources': {'gpu': 2}, 'latest_end': %s}"
                        .formatted(id, id == 11 ? null : "'2026-03-02T01:00:00Z'"))
            .collect(Collectors.joining(","));
    assertThat(
            waiting(
                """
                'outlook': 'waiting_helps', 'obstacles': [{'reason': 'user_limit', 'message': 'ada may hold 8 GPUs'}],
                'blockers': ['10', '7'], 'holders': [%s], 'position': 5, 'ahead': {'age': 1, 'priority': 2, 'standing': 1},
                'nodes': {'busy': 10, 'down': 1, 'too_small': 30}, 'waited_seconds': {'held': 900, 'resources': 2700},
                'estimated_start': '2026-03-01T12:25:00Z', 'start_by_limits': '2026-03-02T01:00:00Z',
                'remedies': [
                  {'message': 'with a time limit of 40m it starts now', 'change': {}, 'command': 'candor update 41 --time-limit 40m',
                   'estimated_start': '2026-03-01T12:00:00Z'},
                  {'message': 'with n7 back in service it starts in 5m', 'change': {}, 'estimated_start': '2026-03-01T12:05:00Z'}]
                """
                    .formatted(holders)))
        .isEqualTo(
            """
            job 41 (train) of ada in queue lab waits (resources)
            because   it needs 4 GPUs, and 1 is free
            then      user_limit: ada may hold 8 GPUs
            outlook   Waiting will help.
            start     expected in 25m (12:25), judging by past run times
                      in 13h (Mar 2 01:00) if every task runs to its time limit and nothing new arrives
            in line   number 5 in its queue, behind 2 of higher priority, 1 whose user has used less, 1 older
            held by   job 10 (sweep)  bob in guests  gpu 2 (2 tasks)  ends by Mar 2 01:00
                      job 11 (sweep)  bob in guests  gpu 2 (2 tasks)  no time limit
                      job 12 (sweep)  bob in guests  gpu 2 (2 tasks)  ends by Mar 2 01:00
                      job 13 (sweep)  bob in guests  gpu 2 (2 tasks)  ends by Mar 2 01:00
                      job 14 (sweep)  bob in guests  gpu 2 (2 tasks)  ends by Mar 2 01:00
                      job 15 (sweep)  bob in guests  gpu 2 (2 tasks)  ends by Mar 2 01:00
                      job 16 (sweep)  bob in guests  gpu 2 (2 tasks)  ends by Mar 2 01:00
                      job 17 (sweep)  bob in guests  gpu 2 (2 tasks)  ends by Mar 2 01:00
                      and jobs 18, 19, 20, 21, 22, 23, 24, 25 and 4 more
            behind    job 7
            nodes     41 in all: 30 too_small, 1 down, 10 busy
            waited    ███████████████░░░░░  45m  resources, out of 1h in all
                      █████░░░░░░░░░░░░░░░  15m  held
            remedies  1.  with a time limit of 40m it starts now
                          candor update 41 --time-limit 40m
                      2.  with n7 back in service it starts in 5m
            """);
  }

  @Test
  void aMissingForecastIsGivenWithItsCause() {
    assertThat(waiting("'outlook': 'needs_operator', 'forecast_message': 'job 3 is a service'"))
        .contains("an operator must act", "start     no forecast: job 3 is a service\n")
        .doesNotContain("expected", "remedies", "held by");
  }

  @Test
  void aMessageCannotSteerTheTerminal() {
    assertThat(waiting("'notes': ['a\\u001b[2Jb']"))
        .contains("a\\u001b[2Jb")
        .doesNotContain("\033");
  }

  @Test
  void anEndedJobHasAStory() {
    JobView job =
        job(
            """
            'state': 'failed', 'message': '2 of 1000 tasks failed', 'tasks': {'succeeded': 998, 'failed': 2},
            'started_at': '2026-03-01T09:10:00Z', 'ended_at': '2026-03-01T11:10:00Z'
            """);
    WhyView why =
        Screen.view(
            WhyView.class,
            """
            {'waited_seconds': {'dependency': 600}, 'endings': [
              {'termination': 'succeeded', 'attempts': 998, 'nodes': ['n1', 'n2'], 'node_count': 9, 'message': 'exited with 0'},
              {'termination': 'out_of_memory', 'attempts': 2, 'nodes': ['n3'], 'node_count': 1, 'message': 'peak 4 GiB of 4 GiB'}]}
            """);
    assertThat(new Story(context, job, why).text() + "\n")
        .isEqualTo(
            """
            job 41 (train) failed: 2 of 1000 tasks failed
            history   submitted by ada to queue lab 3h ago; started 10m later; ended 2h after that
            tasks     998 succeeded, 2 failed
            waited    ████████████████████  10m  dependency
            attempts  998 succeeded    on n1, n2 and 7 more
                      2 out_of_memory  on n3: peak 4 GiB of 4 GiB
            """);
  }
}
