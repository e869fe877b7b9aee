package dev.candor.cli.federation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.cli.CandorProcess;
import dev.candor.cli.Cli;
import dev.candor.cli.ExpectedWarning;
import dev.candor.cli.Result;
import dev.candor.client.CandorClient;
import dev.candor.federation.router.Router;
import dev.candor.model.job.JobState;
import dev.candor.store.database.PostgresAddress;
import dev.candor.testkit.PrivatePostgres;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/**
 * Tests on two routers and two clusters. East has 2 cores, and a job from before it joined; west
 * has 4, and a licence.
 */
abstract class Federated {
  static final String TOKEN = "the-federation's";

  private static final List<ExpectedWarning> LOSSES = new ArrayList<>();

  @TempDir static Path folder;
  static String database;
  static PostgresAddress address;
  static Site east;
  static Site west;
  static Http one;
  static Http two;
  static Cli cli;
  static CandorClient client;
  private static List<Router> routers;

  @BeforeAll
  static void start() throws Exception {
    database = PrivatePostgres.shared().newDatabase();
    address = PostgresAddress.parse(database, PrivatePostgres.shared().environment());
    routers =
        List.of(
            Router.start(Site.options(folder.resolve("one"), 0, TOKEN), address, null),
            Router.start(Site.options(folder.resolve("two"), 0, null), address, null));
    one = new Http(routers.getFirst().address(), TOKEN);
    two = new Http(routers.getLast().address(), TOKEN);
    client = new CandorClient(one.address(), TOKEN);
    cli =
        new Cli(folder).with("CANDOR_SERVER", one.address().toString()).with("CANDOR_TOKEN", TOKEN);
    assertThat(cli.run("submit", "--", "true").err()).contains("the federation has no cluster");
    east = new Site(folder, "east", "cpu=2", address);
    west = new Site(folder, "west", "cpu=4,licence=1", address);
    east.client().submit("{name: older, command: echo older}", null);
    east.join("east");
    west.join("west");
  }

  @AfterEach
  void tidy() {
    for (Site site : List.of(east, west)) {
      site.cancelAll();
      client.federation().resume(site.name);
    }
    sql("DELETE FROM policies RETURNING queue");
    LOSSES.forEach(ExpectedWarning::withdraw);
    LOSSES.clear();
  }

  @AfterAll
  static void stop() {
    if (routers != null) {
      routers.forEach(Router::close);
      Stream.of(east, west).filter(Objects::nonNull).forEach(Site::close);
    }
  }

  static String candor(String line) {
    return cli.out(line.split(" ", -1)).strip();
  }

  /** The stderr of a command that must fail. */
  static String refused(String line) {
    Result result = cli.run(line.split(" ", -1));
    assertThat(result.code()).as(result.out()).isOne();
    return result.err();
  }

  static void await(String what, BooleanSupplier condition) {
    CandorProcess.await(() -> what, condition);
  }

  static void awaitState(String job, JobState state) {
    await(job + " to be " + state, () -> client.job(job).value().state() == state);
  }

  /** Stops its server, and spares the wait for its silence to count. */
  static void lose(Site site) {
    for (Router _ : routers) {
      LOSSES.add(ExpectedWarning.of("cluster " + site.name + " is lost"));
      LOSSES.getLast().expect();
    }
    site.stop();
    await(
        "its loss",
        () -> {
          sql(
              "UPDATE members SET heard_at = now() - INTERVAL '1 min' WHERE name = '%s' RETURNING name"
                  .formatted(site.name));
          return candor("clusters").contains(site.name + "\tlost");
        });
  }

  /** The first column. */
  static List<String> sql(String query) {
    try (Connection connection = PrivatePostgres.shared().connect(database)) {
      connection.setSchema("candor_federation");
      ResultSet rows = connection.createStatement().executeQuery(query);
      List<String> values = new ArrayList<>();
      while (rows.next()) {
        values.add(rows.getString(1));
      }
      return values;
    } catch (SQLException failure) {
      throw new AssertionError(failure);
    }
  }
}
