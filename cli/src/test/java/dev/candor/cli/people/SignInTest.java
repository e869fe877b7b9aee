package dev.candor.cli.people;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.candor.cli.CandorProcess;
import dev.candor.cli.Cli;
import dev.candor.cli.Main;
import dev.candor.cli.Result;
import dev.candor.cli.command.Context;
import dev.candor.cli.terminal.Output;
import dev.candor.client.CandorClient;
import dev.candor.client.RefusedException;
import dev.candor.server.provider.ProviderSettings;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

/** OpenID Connect, with a real provider. */
class SignInTest {
  @TempDir static Path home;
  private static PrivateProvider provider;
  private static Entrances entrances;

  @TempDir Path folder;

  @BeforeAll
  static void start() throws Exception {
    provider = new PrivateProvider(home);
    entrances = new Entrances(home, ProviderSettings.parse(provider.settings(), _ -> null));
    provider.register(entrances.all());
  }

  @AfterAll
  static void stop() {
    if (entrances != null) {
      entrances.close();
    }
    if (provider != null) {
      provider.close();
    }
  }

  private Cli cli() {
    return new Cli(folder).with("HOME", folder.toString());
  }

  private Result signIn(String way, Browser browser) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Context context =
        new Context(
            InputStream.nullInputStream(),
            new Output(out, 0, false),
            new Output(err, 0, false),
            cli().env(),
            folder,
            Clock.systemUTC());
    CompletableFuture<Integer> code =
        CompletableFuture.supplyAsync(
            () -> Main.run(context, "login", "--server", entrances.address(way).toString()));
    CandorProcess.await(() -> "a link", () -> err.toString(UTF_8).contains("\n"));
    assertThat(err.toString(UTF_8)).startsWith("Open http");
    PrivateProvider.approve(browser, err.toString(UTF_8).split(" ", -1)[1]);
    return new Result(code.join(), out.toString(UTF_8), err.toString(UTF_8));
  }

  @ParameterizedTest
  @ValueSource(strings = {"standby", "router"})
  void aCommandSignsInAndIsKnownWithItsGroupsUntilItLogsOut(String way) throws IOException {
    String user = "ann-" + way;

    assertThat(signIn(way, provider.user(user, "lab", "Domain Users")).out())
        .contains(
            user + ", with the role user",
            "a sign-in at " + provider.issuer(),
            "Domain Users, lab");

    Path file = folder.resolve(".config/candor/login.yaml");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    String job = cli().out("submit", "--queue", "lab", "--", "true").strip();
    assertThat(entrances.admin(way).job(job).value().user()).isEqualTo(user);
    assertThat(cli().run("whoami", "--server", entrances.address("leader").toString()).err())
        .contains("there is no token for");
    assertThat(cli().out("login")).contains("/login?code=");

    String kept = Files.readString(file);
    Cli pipeline = cli().with("CANDOR_TOKEN", cli().out("token", "create").strip());
    assertThat(cli().out("logout")).startsWith("logged out");
    Files.writeString(file, kept);
    assertThat(List.of(cli(), pipeline))
        .allSatisfy(
            each -> assertThat(each.run("whoami").err()).contains("does not know the token"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"leader", "standby", "router"})
  void aBrowserSignsInAndNoOtherCanUseItsCode(String way) {
    URI server = entrances.address(way);
    Browser browser = provider.user("bob-" + way, "lab");
    assertThat(browser.get(server + "/queues").body()).contains("/login/provider?back=%2Fqueues");
    String back =
        PrivateProvider.approve(
            browser, Browser.target(browser.get(server + "/login/provider?back=%2Fqueues")));

    Browser other = new Browser();
    assertThat(other.get(back).statusCode()).isEqualTo(401);
    String othersState =
        Browser.target(other.get(server + "/login/provider"))
            .replaceFirst(".*[?&](state=\\w+).*", "$1");
    assertThat(other.get(back.replaceFirst("state=\\w+", othersState)).statusCode()).isEqualTo(401);
    assertThat(other.get(server + "/queues").statusCode()).isEqualTo(401);

    back =
        PrivateProvider.approve(
            browser, Browser.target(browser.get(server + "/login/provider?back=%2Fqueues")));
    assertThat(Browser.target(browser.get(back))).isEqualTo("/queues");
    assertThat(browser.get(server + "/queues").body()).contains("bob-" + way);
  }

  @Test
  void neitherAnOutsiderNorRootNorAMadeUpSecretGetsIn() {
    assertThat(signIn("leader", provider.user("eve", "guests")).err())
        .contains("eve is not among those who may sign in");
    assertThat(signIn("leader", provider.user("root", "lab")).code()).isOne();
    assertThatThrownBy(
            () ->
                new CandorClient(entrances.address("standby"), "bWFkZS11cA")
                    .access()
                    .signInOutcome())
        .isInstanceOf(RefusedException.class);
    assertThat(folder.resolve(".config")).doesNotExist();
  }

  @Test
  void aProviderThatIsAwayGetsOneWarningAndStopsNobodyWhoIsIn() throws IOException {
    signIn("leader", provider.user("cy", "lab"));
    ListAppender<ILoggingEvent> log = new ListAppender<>();
    log.start();
    Logger logger = (Logger) LoggerFactory.getLogger("dev.candor.server.provider");
    logger.addAppender(log);
    logger.setAdditive(false);
    provider.close();
    try {
      for (int tries = 0; tries < 3; tries++) {
        assertThat(
                new Cli(home)
                    .run("login", "--server", entrances.address("leader").toString())
                    .err())
            .contains("the identity provider at", "cannot be used");
      }
      assertThat(cli().out("submit", "--queue", "lab", "--", "true")).isNotBlank();
      assertThat(log.list).hasSize(1);
    } finally {
      logger.setAdditive(true);
      logger.detachAppender(log);
      provider.start();
    }
  }
}
