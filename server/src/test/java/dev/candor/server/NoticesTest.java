package dev.candor.server;

import static dev.candor.server.ScriptedAgent.join;
import static dev.candor.server.ScriptedAgent.next;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobState;
import dev.candor.model.text.Json;
import dev.candor.server.notices.Destinations;
import dev.candor.store.database.PostgresAddress;
import dev.candor.testkit.PrivatePostgres;
import dev.candor.testkit.SelfSigned;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** A real mail server, and a webhook of the test's own. */
class NoticesTest extends Running {
  private final BlockingQueue<JsonNode> posts = new LinkedBlockingQueue<>();
  private final List<String> signatures = new CopyOnWriteArrayList<>();
  private PrivateMail mail;
  private HttpServer hook;
  private String settings;
  private SSLContext trust;

  @BeforeEach
  void startDestinations() throws IOException {
    mail = new PrivateMail(folder);
    hook = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    hook.createContext(
        "/hook",
        exchange -> {
          signatures.add(exchange.getRequestHeaders().getFirst("Candor-Signature"));
          posts.add(Json.MAPPER.readTree(exchange.getRequestBody()));
          exchange.sendResponseHeaders(204, -1);
        });
    hook.start();
    settings =
        """
        mail: {host: 127.0.0.1, port: %s, from: candor@example.org, to: "{user}@example.org", addresses: {bob: b@example.net}}
        webhooks: {chat: {url: "http://127.0.0.1:%s/hook", secret: s3, users: [ann]}}
        """
            .formatted(mail.port, hook.getAddress().getPort());
  }

  @AfterEach
  void stopDestinations() {
    server.close();
    if (mail != null) {
      mail.close();
      hook.stop(0);
    }
  }

  private ServerOptions options(Path home, SharedStore shared) {
    return new ServerOptions(
        home,
        "127.0.0.1",
        0,
        null,
        null,
        null,
        false,
        "secret",
        shared,
        null,
        Destinations.parse(settings, _ -> trust));
  }

  private void restartWithNotices() {
    server.close();
    start(options(data, null));
  }

  private List<String> awaitMails(int count) {
    eventually(() -> mail.taken().size() >= count);
    return mail.taken();
  }

  @Test
  void anArrayGivesEachNoticeOnceWithItsCauseAndItsNameAsText() throws IOException {
    mail.start();
    restartWithNotices();
    ScriptedAgent agent = join(admin, "n1", "cpu=2");
    String name = "=?utf-8?q?=0D=0ABcc:_x@example.org?= <!channel> é";
    admin
        .as("ann", "user")
        .submit(
            "{name: '%s', command: x, count: 3, notify: [start, end, failure]}".formatted(name));
    AttemptId first = agent.launch().id();
    AttemptId second = agent.launch().id();
    eventually(
        () ->
            admin
                .metrics()
                .containsKey("candor_notices_total{destination=\"mail\",outcome=\"sent\"}"));
    eventually(
        () ->
            admin
                .metrics()
                .containsKey("candor_notices_total{destination=\"chat\",outcome=\"sent\"}"));

    restartWithNotices();
    agent = join(admin, "n1", "cpu=2", first, second);
    agent.end(first, Termination.OUT_OF_MEMORY);
    agent.end(second, Termination.SUCCEEDED);
    agent.end(agent.launch().id(), Termination.SUCCEEDED);

    assertThat(awaitMails(2))
        .satisfiesExactlyInAnyOrder(
            start ->
                assertThat(start)
                    .startsWith(
                        "ann@example.org\n[Candor] Job 1 of ann has started: " + name + "\n"),
            end ->
                assertThat(end)
                    .contains(
                        "Job 1 of ann has failed (out_of_memory)",
                        admin.job("1").message(),
                        "2 of 3 succeeded, and 1 failed"));
    assertThat(next(posts).path("text").asString()).isEqualTo("Job 1 of ann has started");
    JsonNode failure = next(posts);
    assertThat(
            Stream.of("occasion", "termination", "name").map(key -> failure.path(key).asString()))
        .containsExactly("failure", "out_of_memory", name);
    assertThat(failure.has("to")).isFalse();
    assertThat(signatures)
        .hasSize(2)
        .allMatch(signature -> signature.matches("sha256=\\p{XDigit}{64}"));
  }

  @Test
  void aTaskNearItsLimitAndOneThatIsPreemptedAreToldOf() {
    settings = settings.replaceFirst("mail.*", "");
    restartWithNotices();
    admin.configure("preemption: {rules: [priority], after: 0s}");
    ScriptedAgent agent = join(admin, "n1", "cpu=1");
    Api ann = admin.as("ann", "user");
    ann.submit("{command: x, time_limit: 1h, notify: [near_limit, preemption]}");
    AttemptId low = agent.launch().id();
    ann.submit("{command: x, priority: 1, time_limit: 1s, notify: near_limit}");
    next(agent.stops);
    agent.end(low, Termination.PREEMPTED);

    assertThat(next(posts).path("message").asString())
        .startsWith("task 0 on node n1 lost ")
        .endsWith(admin.attempts("1").getFirst().message());
    assertThat(next(posts).path("text").asString())
        .isEqualTo("Job 2 of ann is near its time limit");
    assertThat(
            admin
                .as("bob", "user")
                .post("/v1/jobs", "{command: x, notify: end}")
                .problem(400)
                .detail())
        .contains("no address or webhook for bob");
  }

  @Test
  void aMailServerThatIsAwayGetsOneWarningAndItsMailFromTheNextLeader() throws IOException {
    String database = PrivatePostgres.shared().newDatabase();
    SharedStore shared =
        new SharedStore(
            PostgresAddress.parse(database, PrivatePostgres.shared().environment()), null, null);
    server.close();
    start(options(folder.resolve("a"), shared));
    try (Server standby = Server.start(options(folder.resolve("b"), shared))) {
      ScriptedAgent agent = join(admin, "n1", "cpu=1");
      for (String user : List.of("ann", "bob")) {
        String id = admin.as(user, "user").submit("{command: x, notify: end}").id();
        agent.succeed(1);
        assertThat(admin.awaitEnd(id).state()).isEqualTo(JobState.SUCCEEDED);
      }
      assertThat(next(posts).path("job").asString()).isEqualTo("1");
      eventually(
          () -> admin.metrics().get("candor_notices_destination_away{destination=\"mail\"}") == 1);
      assertThat(logs.takeWarnings())
          .singleElement()
          .asString()
          .contains("the mail server 127.0.0.1", "they are kept");

      server.close();
      mail.start();
      assertThat(awaitMails(2))
          .map(text -> text.lines().findFirst().orElseThrow())
          .containsExactlyInAnyOrder("ann@example.org", "b@example.net");
      assertThat(new Api(http, standby.address(), "secret").job("2").state())
          .isEqualTo(JobState.SUCCEEDED);
      assertThat(logs.takeWarnings())
          .allMatch(line -> line.contains("the mail server") || line.contains("lead"));
    }
  }

  @Test
  void oneMailboxThatIsGoneOrFullHoldsUpNoOther() throws IOException {
    mail.start();
    restartWithNotices();
    for (String user : List.of("full", "gone", "gone", "bob")) {
      Api api = admin.as(user, "user");
      api.post("/v1/jobs/" + api.submit("{command: x, notify: end}").id() + "/cancel", "");
    }

    assertThat(awaitMails(1))
        .singleElement()
        .asString()
        .contains("Job 4 of bob was cancelled", "cancelled by bob");
    assertThat(logs.takeWarnings())
        .satisfiesExactly(
            full -> assertThat(full).contains("job 1 of full", "is put off: 452 mailbox is full"),
            gone -> assertThat(gone).contains("job 2 of gone", "is dropped: 550 no such mailbox"));
  }

  @Test
  void noMailGoesInTheClearWhereTlsIsAskedFor() throws IOException {
    mail.start();
    settings = settings.replace("from:", "tls: starttls, from:");
    restartWithNotices();
    endAJobOfBob();

    assertNoMailGoes("STARTTLS");
  }

  @ParameterizedTest
  @CsvSource({"starttls, --tlscert, --tlskey", "implicit, --smtpscert, --smtpskey"})
  void mailGoesOnlyToAServerWhoseCertificateIsGood(
      String tls, String certificateFlag, String keyFlag) throws Exception {
    SelfSigned own = SelfSigned.in(folder.resolve("tls"), "EC", 256);
    mail.start(certificateFlag, own.certificate().toString(), keyFlag, own.key().toString());
    // This mail server offers a login only after STARTTLS.
    String login = tls.equals("starttls") ? "login: candor, password: pw, " : "";
    settings = settings.replace("from:", "tls: %s, %sfrom:".formatted(tls, login));
    restartWithNotices();
    endAJobOfBob();
    assertNoMailGoes("cert");

    trust = own.trust();
    String good = settings + "ca_file: cert.pem";
    settings = good.replace("host: 127.0.0.1", "host: localhost");
    restartWithNotices();
    assertNoMailGoes("localhost");

    if (!login.isEmpty()) {
      settings = good.replace("password: pw", "password: wrong");
      restartWithNotices();
      assertNoMailGoes("535");
    }
    settings = good;
    restartWithNotices();
    assertThat(awaitMails(1)).singleElement().asString().startsWith("b@example.net");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "url: 'http://127.0.0.1:175020/' | is not an address",
        "url: 'http://127.0.0.1/', users: | is blank"
      })
  void aWebhookWithASlipIsRefused(String fields, String cause) {
    assertThatThrownBy(
            () -> Destinations.parse("webhooks: {chat: {%s }}".formatted(fields), _ -> null))
        .hasMessageContaining(cause);
  }

  private void endAJobOfBob() {
    admin.post(
        "/v1/jobs/" + admin.as("bob", "user").submit("{command: x, notify: end}").id() + "/cancel",
        "");
  }

  private void assertNoMailGoes(String cause) {
    eventually(
        () -> admin.metrics().get("candor_notices_destination_away{destination=\"mail\"}") == 1);
    assertThat(logs.takeWarnings()).singleElement().asString().contains(cause);
    assertThat(mail.taken()).isEmpty();
  }
}
