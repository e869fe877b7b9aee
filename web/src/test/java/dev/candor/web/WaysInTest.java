package dev.candor.web;

import static dev.candor.web.Cluster.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.agent.Agent;
import dev.candor.client.CandorClient;
import dev.candor.federation.member.ClusterMembership;
import dev.candor.federation.router.Router;
import dev.candor.server.Server;
import dev.candor.server.ServerOptions;
import dev.candor.server.SharedStore;
import dev.candor.store.database.PostgresAddress;
import dev.candor.testkit.SelfSigned;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A browser logs in, follows a real task's output and cancels it, by each way to a cluster. */
class WaysInTest extends WithBrowser {
  private static final String TOKEN = "the-admin's-token";

  @TempDir Path folder;
  private final Deque<AutoCloseable> parts = new ArrayDeque<>();

  @AfterEach
  void stop() {
    browser.driver.get("about:blank");
    Server.closeAll(parts);
  }

  @Test
  void throughARouter() throws Exception {
    PostgresAddress database = SeveralServersTest.newDatabase();
    Router router =
        keep(Router.start(Cluster.options(folder.resolve("router"), TOKEN, null), database, null));
    Server east =
        keep(
            Server.start(
                Cluster.options(folder.resolve("east"), null, null),
                ClusterMembership.joining(database, "east", null)));
    keep(
        Cluster.agent(
            east.address(), east.adminToken(), folder.resolve("agent"), SSLContext.getDefault()));
    CandorClient client = new CandorClient(router.address(), TOKEN);
    await("its joining", () -> !client.nodes().all().value().items().isEmpty());

    follow(client);
    String failed = client.submit("{command: exit 3}", null).value().getFirst().id();
    browser.driver.get(router.address() + "/");
    browser.click("#failed-" + failed + " a.job");
    browser.click("#ask-retry");
    browser.click("#retry .primary");
    browser.awaitText("h1", "Job east-3");
  }

  @Test
  void throughAStandby() throws Exception {
    SharedStore store = new SharedStore(SeveralServersTest.newDatabase(), null, null);
    Server leader = keep(Server.start(Cluster.options(folder.resolve("a"), TOKEN, store)));
    Server standby = keep(Server.start(Cluster.options(folder.resolve("b"), TOKEN, store)));
    keep(Cluster.agent(leader.address(), TOKEN, folder.resolve("agent"), SSLContext.getDefault()));

    follow(new CandorClient(standby.address(), TOKEN));
  }

  @Test
  void overTls() throws Exception {
    SelfSigned tls = SelfSigned.in(folder.resolve("tls"), "EC", 256);
    Server server =
        keep(
            Server.start(
                new ServerOptions(
                    folder.resolve("server"),
                    "127.0.0.1",
                    0,
                    null,
                    tls.certificate(),
                    tls.key(),
                    false,
                    TOKEN,
                    null)));
    keep(Cluster.agent(server.address(), TOKEN, folder.resolve("agent"), tls.trust()));

    follow(new CandorClient(server.address(), TOKEN, tls.trust()));
    assertThat(browser.driver.getCurrentUrl()).startsWith("https:");
    assertThat(browser.driver.manage().getCookies())
        .anyMatch(cookie -> cookie.isSecure() && cookie.isHttpOnly());
  }

  @Test
  void outputThatOnlyAnAbsentNodeHasIsSaidToBeMissing() throws Exception {
    Server server = keep(Server.start(Cluster.options(folder.resolve("server"), TOKEN, null)));
    CandorClient client = new CandorClient(server.address(), TOKEN);
    client.applyConfig("kept_output: {total: 0}");
    try (Agent _ =
        Cluster.agent(server.address(), TOKEN, folder.resolve("agent"), SSLContext.getDefault())) {
      client.submit("{command: echo result}", null);
      await("its end", () -> client.job("1").value().state().hasEnded());
    }

    browser.driver.get(client.login().value().url());
    browser.driver.get(server.address() + "/jobs/1");
    browser.awaitText("#output [role=status]", "n1");
    assertThat(browser.text("#output [role=status]")).contains("No output: ", "not connected");
    assertThat(
            browser.holds(
                "getComputedStyle(document.querySelector('.output'), '::before').content === 'none'"))
        .isTrue();
    assertThat(browser.complaints()).allMatch(complaint -> complaint.contains("503"));
  }

  private void follow(CandorClient client) throws IOException {
    Path gate = folder.resolve("gate");
    String id =
        client
            .submit(
                "command: 'echo first; until [ -e "
                    + gate
                    + " ]; do sleep 0.1; done; echo second; sleep 600'",
                null)
            .value()
            .getFirst()
            .id();
    browser.complaints();
    browser.driver.get(client.login().value().url());
    browser.click("nav a[href='/jobs']");
    browser.click("#job-" + id + " a.job");
    browser.awaitText("[aria-label=stdout]", "first");
    Files.createFile(gate);
    browser.awaitText("[aria-label=stdout]", "first\nsecond");
    browser.click("#ask-cancel");
    browser.click("#cancel .danger");
    browser.awaitText("#state", "cancelled");
    assertThat(browser.complaints()).isEmpty();
  }

  private <T extends AutoCloseable> T keep(T part) {
    parts.push(part);
    return part;
  }
}
