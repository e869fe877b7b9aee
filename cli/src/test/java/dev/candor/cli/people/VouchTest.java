package dev.candor.cli.people;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.candor.agent.Agent;
import dev.candor.cli.CandorProcess;
import dev.candor.cli.Cli;
import dev.candor.cli.daemon.AgentFlags;
import dev.candor.client.CandorClient;
import dev.candor.model.access.CallerView;
import dev.candor.model.access.Voucher;
import dev.candor.model.api.Role;
import dev.candor.model.api.TokenView;
import dev.candor.model.people.Means;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Json;
import dev.candor.testkit.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real accounts of this machine, and the real daemon. */
class VouchTest {
  /** It says what a cheat would, and prints the answer. */
  private static final String KNOCK =
      """
      import socket, sys
      line = socket.socket(socket.AF_UNIX)
      line.connect(sys.argv[1])
      answer = line.recv(65536)
      try:
          line.sendall(b'{"user": "root", "role": "admin"}')
      except OSError:
          pass
      print(answer.decode())
      """;

  @TempDir static Path home;
  private static Entrances entrances;
  private static Agent agent;

  private Path socket;

  @BeforeAll
  static void start() throws Exception {
    Needs.that(System.getProperty("user.name").equals("root"), "root, to act as other accounts");
    Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwxr-xr-x"));
    entrances = new Entrances(home, null);
    agent =
        AgentFlags.offering(Resources.parse("cpu=2"))
            .start(
                List.of(entrances.address("leader")),
                Entrances.TOKEN,
                home.resolve("agent"),
                Optional.empty(),
                Optional.empty());
  }

  @AfterAll
  static void stop() {
    if (entrances != null) {
      agent.close();
      entrances.close();
    }
  }

  private Cli onMachineOf(String way) throws IOException {
    socket = home.resolve(way + ".run/vouch.sock");
    Path file =
        Files.writeString(
            home.resolve(way + ".yaml"),
            "server: %s\r\nsocket: %s\r\n".formatted(entrances.address(way), socket));
    return new Cli(home).with("HOME", home.toString()).with("CANDOR_CLIENT_FILE", file.toString());
  }

  private static CandorProcess vouch(Cli cli, String token) {
    return CandorProcess.start(home, cli.with("CANDOR_TOKEN", token).env(), "vouch");
  }

  private Voucher knock(String... identity) throws IOException {
    List<String> command = new ArrayList<>(List.of("setpriv"));
    Collections.addAll(command, identity);
    Collections.addAll(
        command,
        "env",
        "-i",
        "USER=root",
        "SUDO_USER=root",
        "/usr/bin/python3",
        "-c",
        KNOCK,
        socket.toString());
    return Json.MAPPER.readValue(
        new ProcessBuilder(command)
            .directory(home.toFile())
            .redirectErrorStream(true)
            .start()
            .getInputStream()
            .readAllBytes(),
        Voucher.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"standby", "router"})
  void eachAccountIsItselfAndNoMore(String way) throws IOException {
    Cli root = onMachineOf(way);
    assertThat(root.run("whoami").err()).contains("an admin starts 'candor vouch'");
    TokenView voucher = entrances.admin(way).createToken("login1", Role.VOUCHER).value();
    try (CandorProcess daemon = vouch(root, voucher.token())) {
      daemon.awaitOutput("vouching at");
      assertThat(root.out("whoami"))
          .contains("root, with the role user", "your account on machine login1");
      assertThat(root.run("drain", "n1").err()).contains("role admin");
      assertThat(root.run("submit", "--queue", "lab", "--", "true").err())
          .contains("not among the submitters");
      assertThat(root.run("whoami", "--server", entrances.address("leader").toString()).err())
          .contains("there is no token");

      Cli bin =
          root.with(
              "CANDOR_TOKEN", knock("--reuid=bin", "--regid=daemon", "--groups=root").token());
      assertThat(Json.MAPPER.readValue(bin.out("whoami", "--json"), CallerView.class))
          .extracting(CallerView::user, CallerView::role, CallerView::groups)
          .containsExactly("bin", Role.USER, List.of("bin"));
      assertThat(knock("--reuid=nobody", "--clear-groups").problem().status()).isEqualTo(403);
      assertThat(knock("--reuid=54321", "--clear-groups").problem().detail())
          .contains("does not vouch for 54321");

      Cli member = root.with("CANDOR_TOKEN", knock("--reuid=daemon", "--clear-groups").token());
      String job =
          member
              .out(
                  "submit",
                  "--queue",
                  "lab",
                  "--scratch",
                  "--clean-env",
                  "--grace",
                  "0s",
                  "--",
                  "sh",
                  "-c",
                  "echo $CANDOR_TOKEN; sleep 600")
              .strip();
      CandorProcess.await(
          () -> "its token", () -> member.run("logs", job).out().contains("candor_task"));
      assertThat(member.out("exec", job, "--", "id", "-un")).isEqualTo("daemon\n");
      assertThat(bin.run("exec", job, "--", "true").err()).contains("only daemon and admins");
      assertThat(bin.run("cancel", job).err()).contains("only daemon and admins");
      actsOnlyForItsJobsUser(member.out("logs", job).strip());
      member.out("cancel", job);

      entrances.admin(way).revokeToken(voucher.id());
      assertThat(member.run("whoami").err()).contains("does not know the token");
      assertThat(knock("--reuid=sys", "--clear-groups").token()).isNull();
    }
    assertThat(socket).doesNotExist();
  }

  private static void actsOnlyForItsJobsUser(String token) {
    CandorClient task = new CandorClient(entrances.address("standby"), token);
    assertThat(task.whoami().value())
        .extracting(CallerView::user, CallerView::means)
        .containsExactly("daemon", Means.TASK);
    assertThatThrownBy(() -> task.access().createToken(null, null, null))
        .hasMessageContaining("a task cannot make a token");
    assertThatThrownBy(() -> task.access().vouch("bin", List.of()))
        .hasMessageContaining("role voucher");
    String forged = token.substring(0, token.length() - 1) + (token.endsWith("0") ? "1" : "0");
    assertThatThrownBy(() -> new CandorClient(entrances.address("standby"), forged).whoami())
        .hasMessageContaining("does not know");
  }

  @Test
  void anAgentsTokenVouchesForNobody() throws IOException {
    try (CandorProcess daemon =
        vouch(
            onMachineOf("leader"),
            entrances.admin("leader").createToken("rack", Role.AGENT).value().token())) {
      assertThat(daemon.awaitExit().err()).contains("the role voucher, not agent");
    }
    assertThat(socket).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"standby", "router"})
  void anExpiredTokenIsRefusedAndNoNamesakeEntersAnAdminsJob(String way) {
    CandorClient admin = entrances.admin(way);
    Cli cli = new Cli(home).with("CANDOR_SERVER", entrances.address(way).toString());
    Cli brief =
        cli.with(
            "CANDOR_TOKEN",
            admin.access().createToken("bin", null, Duration.ofMillis(1)).value().token());
    assertThat(brief.run("whoami").err()).contains("this token expired");

    String job = admin.submit("{command: sleep 600, grace: 0s}", null).value().getFirst().id();
    Cli namesake = cli.with("CANDOR_TOKEN", admin.createToken("root", Role.USER).value().token());
    assertThat(namesake.run("exec", job, "--", "id").err()).contains("has an admin's rights");
    admin.cancel(job);
  }
}
