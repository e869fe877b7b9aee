package dev.candor.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.client.CandorClient;
import dev.candor.federation.member.ClusterMembership;
import dev.candor.federation.router.Router;
import dev.candor.server.Server;
import dev.candor.server.SharedStore;
import dev.candor.store.database.PostgresAddress;
import dev.candor.testkit.PrivatePostgres;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The pages on a standby and on routers, with a real PostgreSQL. */
class SeveralServersTest {
  private static final String TOKEN = "the-admin's-token";

  @TempDir Path folder;
  private final Deque<AutoCloseable> parts = new ArrayDeque<>();

  @AfterEach
  void stop() {
    Server.closeAll(parts);
  }

  private <T extends AutoCloseable> T keep(T part) {
    parts.push(part);
    return part;
  }

  static PostgresAddress newDatabase() {
    return PostgresAddress.parse(
        PrivatePostgres.shared().newDatabase(), PrivatePostgres.shared().environment());
  }

  @Test
  void aSessionOnAStandbyOutlivesTheLeader() {
    SharedStore store = new SharedStore(newDatabase(), null, null);
    Server leader = keep(Server.start(Cluster.options(folder.resolve("a"), TOKEN, store)));
    URI standby = keep(Server.start(Cluster.options(folder.resolve("b"), TOKEN, store))).address();
    CandorClient client = new CandorClient(standby, TOKEN);
    String link = client.login().value().url();
    assertThat(link).startsWith(standby + "/login");
    Guest stranger = new Guest(standby, null);
    Guest guest = stranger.holding(stranger.get(link));
    assertThat(guest.text("/")).contains("Submit a first job", "candor submit", "candor agent");

    client.submit("{name: only, command: x}", null);
    assertThat(guest.submit("/jobs/1/hold", "", "Sec-Fetch-Site", "cross-site").statusCode())
        .isEqualTo(403);
    assertThat(guest.submit("/jobs/1/hold", "").statusCode()).isEqualTo(303);
    leader.close();
    Cluster.await("the takeover", () -> guest.get("/").statusCode() == 200);
    assertThat(guest.text("/jobs?name=ONL&reason=held")).contains("only", "on hold");
  }

  @Test
  void routersShowAllClustersAndShareTheirSessions() {
    PostgresAddress database = newDatabase();
    URI router =
        keep(Router.start(Cluster.options(folder.resolve("one"), TOKEN, null), database, null))
            .address();
    URI other =
        keep(Router.start(Cluster.options(folder.resolve("two"), null, null), database, null))
            .address();
    CandorClient client = new CandorClient(router, TOKEN);
    String link = client.login().value().url().replace(router.toString(), other.toString());
    Guest guest = new Guest(other, null).holding(new Guest(other, null).get(link));
    assertThat(guest.text("/clusters")).contains("Add a first cluster");
    List<String> pages = List.of("/", "/jobs", "/queues", "/nodes", "/preemptions", "/clusters");
    pages.forEach(guest::html);

    Map<String, Server> members = new HashMap<>();
    for (String name : List.of("east", "west")) {
      members.put(
          name,
          keep(
              Server.start(
                  Cluster.options(folder.resolve(name), null, null),
                  ClusterMembership.joining(database, name, null))));
      Cluster.await("its joining", () -> guest.text("/clusters").contains(name + " active"));
      client.inCluster(name).submit("{name: in-%s, command: x}".formatted(name), null);
    }
    assertThat(guest.text("/")).contains("No node could ever run it 2 jobs 2 in default");
    assertThat(guest.text("/jobs?name=in-")).contains("east-1 in-east", "west-1 in-west");
    assertThat(guest.text("/jobs?cluster=west")).contains("west-1").doesNotContain("east-1");
    assertThat(guest.text("/queues"))
        .contains("default on east", "default on west", "0 of 1 running");
    assertThat(guest.text("/jobs/east-1/why")).contains("Routed to east");
    assertThat(guest.get("/node?name=n1&cluster=east").body()).contains("There is no node");
    guest.submit("/jobs/east-1/cancel", "");
    assertThat(guest.text("/jobs/east-1")).contains("cancelled");
    guest.submit("/clusters/drain", "name=east");
    assertThat(guest.text("/clusters")).contains("east draining", "soonest_start");

    members.get("west").close();
    for (String page : pages.subList(0, 5)) {
      assertThat(guest.text(page))
          .as(page)
          .contains("This page is incomplete, because cluster west");
    }
  }
}
