package dev.candor.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.api.JobView;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobState;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DamagedJobTest extends Running {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "UPDATE jobs SET definition = substr(definition, 1, 60) WHERE id IN (1, 2)",
        "UPDATE jobs SET definition = replace(definition, '\"grace\"', '\"grXce\"') WHERE id IN (1, 2)",
        "UPDATE jobs SET name = '\"' WHERE id IN (1, 2)",
        "UPDATE live_jobs SET progress = '{}' WHERE job IN (1, 2)",
        "UPDATE jobs SET definition = replace(definition, '\"count\":', '\"count\":-') WHERE id IN (1, 2)",
        "UPDATE attempts SET resources = '{'; UPDATE jobs SET name = '' WHERE id = 2",
        "UPDATE live_jobs SET waited = 'x' WHERE job IN (1, 2)"
      })
  void itIsSetAsideWhetherItRunsOrWaitsAndTheRestGoOn(String damage) throws Exception {
    ScriptedAgent agent = ScriptedAgent.join(admin, "n", "cpu=2");
    admin.submit("{command: x, count: 3}");
    admin.submit("{command: x}");
    admin.submit("{command: x, after: ['2']}");
    admin.submit("{command: intact}");
    AttemptId[] running = {agent.launch().id(), agent.launch().id()};
    server.close();
    try (Connection store =
        DriverManager.getConnection("jdbc:sqlite:" + data.resolve("candor.db"))) {
      store.createStatement().executeUpdate(damage);
    }

    start(options(null));
    agent = ScriptedAgent.join(admin, "n", "cpu=2", running);
    for (AttemptId _ : running) {
      agent.end(ScriptedAgent.next(agent.stops).id(), Termination.CANCELLED);
    }

    assertThat(agent.launch().command()).contains("intact");
    assertThat(admin.get("/v1/jobs").items(JobView.class))
        .extracting(JobView::state)
        .containsExactly(
            JobState.RUNNING, JobState.CANCELLED, JobState.CANCELLED, JobState.CANCELLED);
    assertThat(admin.job("1").message()).contains("set aside", "damaged");
    assertThat(logs.takeWarnings())
        .hasSize(2)
        .allMatch(line -> line.matches("ERROR .*job [12] is damaged.*"));
    restart();
    assertThat(List.of("history", "usage", "jobs/1/attempts"))
        .allMatch(path -> admin.get("/v1/" + path).status() == 200);
    assertThat(admin.metrics().entrySet())
        .filteredOn(series -> series.getKey().startsWith("candor_jobs_waiting"))
        .isNotEmpty()
        .allMatch(series -> series.getValue() == 0);
  }
}
