package dev.candor.cli.federation;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import dev.candor.cli.Result;
import dev.candor.federation.store.FederationStore;
import dev.candor.model.job.JobId;
import dev.candor.model.job.JobState;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

/** A submit makes one job, and a move one more, whatever happens on the way. */
class OnceTest extends Federated {
  private static List<String> copiesOf(String name) {
    return Stream.of(east, west)
        .flatMap(
            site ->
                site.jobs().stream()
                    .filter(job -> job.name().equals(name))
                    .map(job -> site.name + "-" + job.id()))
        .toList();
  }

  @BeforeEach
  void preferEast() {
    candor("policy set priority east west");
  }

  @Test
  void aRaceThroughBothRoutersMakesOneJob() {
    candor("policy set weighted");
    String file = "{name: raced, command: 'true'}";
    List<Http.Answer> answers =
        IntStream.range(0, 12)
            .mapToObj(
                i ->
                    CompletableFuture.supplyAsync(
                        () -> (i % 2 == 0 ? one : two).submit("race", file),
                        Thread::startVirtualThread))
            .toList()
            .stream()
            .map(CompletableFuture::join)
            .toList();
    assertThat(answers.stream().map(Http.Answer::id).distinct())
        .hasSize(1)
        .isEqualTo(copiesOf("raced"));
    assertThat(answers).filteredOn(answer -> answer.status() == 201).hasSize(1);
    assertThat(two.submit("race", "command: other").status()).isEqualTo(422);
  }

  @Test
  void aRepeatedFileIsAnsweredWithoutACallForEachJob() {
    String file = "jobs: [{command: 'true'}, {command: 'true'}, {command: 'true'}]";
    List<String> ids = one.submit("many", file).json().findValuesAsString("id");
    candor("submit -- true");
    long reads = two.metric("candor_cluster_call_seconds_count", "\"read\"");

    assertThat(two.submit("many", file).json().findValuesAsString("id")).hasSize(3).isEqualTo(ids);
    assertThat(two.metric("candor_cluster_call_seconds_count", "\"read\"")).isEqualTo(reads);
  }

  @Test
  void aFailedReadOfTheClustersOwnStoreIsNotBlamedOnTheFederations() throws SQLException {
    east.link.nextSubmit(_ -> false);
    assertThat(one.submit("sought", "command: 'true'").status()).isEqualTo(503);
    List<String> lines = new CopyOnWriteArrayList<>();
    AppenderBase<ILoggingEvent> log =
        new AppenderBase<>() {
          @Override
          protected void append(ILoggingEvent event) {
            lines.add(event.getFormattedMessage());
          }
        };
    log.start();
    Logger logger = (Logger) LoggerFactory.getLogger("dev.candor.federation");
    logger.addAppender(log);
    logger.setAdditive(false);
    east.alter("ALTER TABLE submissions RENAME TO mislaid");
    try {
      await("a warning", () -> !lines.isEmpty());
    } finally {
      east.alter("ALTER TABLE mislaid RENAME TO submissions");
      logger.setAdditive(true);
      logger.detachAppender(log);
    }
    assertThat(lines).singleElement().asString().startsWith("the cluster's own store failed");
  }

  @Test
  void aForwardThatIsHeldUpIsRepeatedOnlyToItsHome() {
    String file = "{name: late, command: 'true'}";
    AtomicReference<Supplier<Integer>> straggler = new AtomicReference<>();
    east.link.nextSubmit(
        arrive -> {
          straggler.set(arrive);
          return false;
        });
    assertThat(one.submit("late", file).text()).contains("may have arrived");
    candor("policy set priority west");
    String id = two.submit("late", file).id();
    assertThat(straggler.get().get()).isEqualTo(200);
    assertThat(id).startsWith("east-");
    assertThat(copiesOf("late")).containsExactly(id);
  }

  @Test
  void aClusterConfirmsAJobWhoseAnswerWasLost() {
    String file = "{name: unanswered, command: 'true'}";
    east.link.nextSubmit(arrive -> arrive.get() < 0);
    assertThat(one.submit("unanswered", file).status()).isEqualTo(503);
    String id = copiesOf("unanswered").getFirst();
    await("its routing", () -> client.why(id).value().routing() != null);
    assertThat(two.submit("unanswered", file).id()).isEqualTo(id);
    await(
        "its file to be dropped",
        () ->
            sql("SELECT ticket FROM homes WHERE idempotency_key = 'unanswered' AND file IS NULL")
                    .size()
                == 1);
  }

  @Test
  void aRefusalAfterTheHomeIsRecordedFreesTheKeyUnlessAnotherForwardIsOut() {
    String file = "{name: refused, queue: lab, command: 'true'}";
    Link.Fate refusal =
        arrive -> {
          east.client().applyConfig("queues: {default: {}}");
          var _ = arrive.get();
          east.client().applyConfig(Site.CONFIG);
          return true;
        };
    east.link.nextSubmit(refusal);
    assertThat(one.submit("refused", file).text()).contains("no queue is named");
    assertThat(sql("SELECT ticket FROM homes WHERE idempotency_key = 'refused'")).isEmpty();

    AtomicReference<Supplier<Integer>> straggler = new AtomicReference<>();
    east.link.nextSubmit(arrive -> straggler.getAndSet(arrive) != null);
    assertThat(one.submit("refused", file).status()).isEqualTo(503);
    east.link.nextSubmit(refusal);
    assertThat(two.submit("refused", file).status()).isEqualTo(400);
    assertThat(straggler.get().get()).isEqualTo(201);
    candor("policy set priority west");
    assertThat(copiesOf("refused")).containsExactly(two.submit("refused", file).id());
    assertThat(copiesOf("refused")).hasSize(1);
  }

  @Test
  void aLostClustersJobsStayUntilAnAdminMovesThem() {
    candor("drain n1 --cluster east");
    String file =
        "jobs: [{name: a, command: 'echo a >> %1$s'}, {name: b, after: a, command: 'echo b >> %1$s'}]"
            .formatted(folder.resolve("ran"));
    candor("policy set priority east");
    List<String> pair = one.submit("pair", file).json().findValuesAsString("id");
    String last =
        cli.out("submit", "--after", pair.getLast(), "--", "sh", "-c", "echo c >> ran").strip();
    String alone = candor("submit --name alone -- true");
    east.link.nextSubmit(_ -> false);
    assertThat(one.submit("unknown", "command: 'true'").status()).isEqualTo(503);
    candor("policy set priority east west");

    assertThat(refused("move " + alone + " " + last + " --to west").lines())
        .hasSize(2)
        .allMatch(line -> line.contains("is not lost"));

    lose(east);
    assertThat(refused("why " + alone))
        .contains("job " + alone + " is on cluster east, which is lost", "candor move " + alone);
    Result list = cli.run("jobs");
    assertThat(list.err()).contains("incomplete", "cluster east is lost");
    assertThat(cli.run("jobs", "--user", "nobody").err())
        .contains("that answered have nothing to list");
    assertThat(one.get("/v1/usage").json().path("partial").asBoolean()).isTrue();
    assertThat(candor("submit -- true")).startsWith("west-");
    assertThat(two.submit("unknown", "command: 'true'").text())
        .contains("is not sent to another cluster");
    assertThat(refused("move east-1 --to west")).contains("no router knows the file");

    west.link.nextSubmit(arrive -> arrive.get() < 0);
    assertThat(two.send("POST", "/v1/jobs/" + pair.getLast() + "/move?to=west", "").status())
        .isEqualTo(503);
    assertThat(one.send("POST", "/v1/jobs/" + last + "/move?to=west", "").text())
        .contains("\"job\":\"" + last + "\",\"moved_to\":\"west-")
        .doesNotContain(alone);
    assertThat(candor("wait " + last)).startsWith("job west-");
    assertThat(candor("status " + last)).containsPattern("moved from\\s+" + last);
    assertThat(candor("why " + last))
        .contains(
            "to west: "
                + System.getProperty("user.name")
                + " moved it off lost cluster east, where it was job "
                + last);
    assertThat(two.submit("pair", file).json().findValuesAsString("id"))
        .allMatch(id -> id.startsWith("west-"))
        .hasSize(2);

    east.join("east");
    candor("resume n1 --cluster east");
    assertThat(candor("wait " + alone)).startsWith("job " + alone);
    assertThat(east.jobs())
        .filteredOn(
            job ->
                String.valueOf(job.message())
                    .startsWith("cancelled by an admin, who moved it to west-"))
        .hasSize(3);
    assertThat(folder.resolve("ran")).hasContent("a\nb\nc");
    assertThat(two.submit("unknown", "command: 'true'").id()).startsWith("east-");
  }

  @Test
  void aRestoredClusterGivesNoIdTwiceAndTellsWhatItHasForgotten() throws Exception {
    Callable<Path> restore = east.backUp();
    east.join("east");
    String forgotten = candor("submit --cpu 4 --cluster east -- true");
    String left = two.submit("left", "{command: 'true', resources: {gpu: 1}}").id();
    lose(east);
    candor("move " + forgotten + " --to west");
    restore.call();
    east.join("east");

    String direct = "east-" + east.client().submit("command: 'true'", null).value().getFirst().id();
    assertThat(direct).isNotEqualTo(forgotten);
    assertThat(candor("wait " + direct)).startsWith("job " + direct).contains("succeeded");
    assertThat(candor("wait " + forgotten)).startsWith("job west-");
    assertThat(sql("SELECT number FROM jobs WHERE moved_to IS NOT NULL AND ended_as IS NULL"))
        .isEmpty();
    assertThat(sql("SELECT ticket FROM homes WHERE idempotency_key = 'left' AND file IS NULL"))
        .hasSize(1);

    try (FederationStore store = FederationStore.open(address, 1, new SimpleMeterRegistry())) {
      lose(east);
      assertThat(refused("status " + left)).contains("before then it no longer knew the job");
      assertThat(refused("move " + left + " --to west")).contains("submit it again");
      east.join("east");

      JobId old = JobId.parse(forgotten).orElseThrow();
      store.pruneHomes("east", Instant.now());
      assertThat(candor("wait " + forgotten)).startsWith("job west-");
      await(
          "the old id to go with the new",
          () -> {
            store.pruneHomes("west", Instant.now());
            store.pruneHomes("east", Instant.now());
            return store.job(old).isEmpty();
          });
    }
  }

  @Test
  void aWholeClustersMoveLeavesWhatHasEndedAndWhatCannotRunThere() {
    List<String> pair =
        cli.reading(
                "jobs: [{name: done, command: 'true'}, {name: rest, after: done, command: sleep 600, grace: 0s}]")
            .out("submit", "--cluster", "west", "-")
            .lines()
            .toList();
    String licensed = candor("submit --resource licence=1 -- sleep 600");
    awaitState(pair.getLast(), JobState.RUNNING);
    await(
        "the report of the ends",
        () ->
            sql("SELECT number FROM jobs WHERE cluster = 'west' AND ended_as IS NULL").size() == 2);
    lose(west);
    assertThat(refused("status " + pair.getFirst()))
        .contains("it had ended before then (succeeded)");
    assertThat(refused("submit --resource licence=1 -- true")).contains("west is lost");
    Result moved = cli.run("move", "--from", "west", "--to", "east");
    assertThat(moved.out()).matches("job " + pair.getLast() + " is now east-\\d+\n");
    assertThat(moved.err()).contains("job " + licensed + " stays", "east could not run it");
    assertThat(moved.code()).isOne();
    awaitState(pair.getLast(), JobState.RUNNING);
    west.join("west");
    await(
        "the old copy's end",
        () ->
            west.jobs().stream()
                .anyMatch(job -> job.name().equals("rest") && job.state() == JobState.CANCELLED));
    assertThat(client.job(licensed).value().state()).isEqualTo(JobState.RUNNING);
    assertThat(copiesOf("done")).hasSize(1);
  }
}
