package dev.candor.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.api.Role;
import dev.candor.model.api.TokenView;
import dev.candor.model.job.JobState;
import java.net.http.HttpResponse;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Who gets in, and what they may do. */
class AccessTest extends Cluster {
  private final Guest stranger = new Guest(server.address(), null);

  private static Guest guest(String user, Role role) {
    return Guest.loggedIn(server.address(), token(user, role));
  }

  @Test
  void aStrangerGetsTheLoginPageOrAProblemAndNothingElse() {
    for (String path : List.of("/", "/jobs/1", "/jobs/1/output", "/nodes", "/nothing")) {
      assertThat(stranger.get(path).statusCode()).as(path).isEqualTo(401);
      assertThat(stranger.get(path).body()).contains("candor login");
      assertThat(Guest.header(stranger.get(path, "Accept", "*/*"), "Content-Type"))
          .startsWith("application/problem+json");
    }
    assertThat(Guest.header(stranger.get("/"), "Content-Security-Policy"))
        .startsWith("default-src 'none'")
        .doesNotContain("unsafe");
    assertThat(stranger.get("/", "Authorization", "Bearer " + server.adminToken()).statusCode())
        .isEqualTo(200);
    assertThat(stranger.get("/", "Authorization", "Bearer wrong").statusCode()).isEqualTo(401);
    assertThat(stranger.send("POST", "/login", "token=" + token("node", Role.AGENT)).statusCode())
        .isEqualTo(403);
    assertThat(stranger.send("POST", "/login", "token=" + "x".repeat(20_000)).statusCode())
        .isEqualTo(413);
  }

  @Test
  void aFormThatCannotBeReadIsRefusedAsSuch() {
    for (String type :
        List.of("multipart/form-data", "application/x-www-form-urlencoded; charset=zz", "zz")) {
      assertThat(stranger.send("POST", "/login", "token=x", "Content-Type", type).statusCode())
          .as(type)
          .isEqualTo(415);
      assertThat(stranger.get("/login?code=x", "Content-Type", type).statusCode())
          .as(type)
          .isEqualTo(415);
    }
    assertThat(stranger.send("POST", "/login", "token=%zz&back=%").statusCode()).isEqualTo(401);
    assertThat(stranger.get("/login", "Content-Type", "application/json").statusCode())
        .isEqualTo(200);
  }

  @Test
  void aLinkLogsInOnceAndItsCookieIsGoodForPagesOnly() {
    String link = admin.login().value().url();
    assertThat(Guest.header(stranger.send("HEAD", link, ""), "Set-Cookie")).isEmpty();
    HttpResponse<String> first = stranger.get(link);
    assertThat(Guest.header(first, "Set-Cookie"))
        .contains("HttpOnly", "SameSite=Lax")
        .doesNotContain("Secure");
    assertThat(stranger.get(link).statusCode()).isEqualTo(401);
    assertThat(stranger.get(link).body()).contains("has been used");

    Guest guest = stranger.holding(first);
    assertThat(guest.text("/")).contains("Overview");
    assertThat(Guest.header(guest.get(link), "Location")).isEqualTo("/");
    assertThat(guest.get("/v1/jobs").statusCode()).isEqualTo(401);
    assertThat(
            stranger
                .get("/v1/jobs", "Authorization", "Bearer " + guest.cookie().split("=", -1)[1])
                .statusCode())
        .isEqualTo(401);
    assertThat(admin.tokens().all().value().items())
        .noneMatch(token -> token.id().contains("login"));
    assertThat(
            Guest.header(
                stranger.get(admin.login().value().url(), "X-Forwarded-Proto", "https"),
                "Set-Cookie"))
        .endsWith("; Secure");
  }

  @Test
  void aSessionEndsWithALogoutOrWithItsToken() {
    TokenView token = admin.createToken("ann", Role.USER).value();
    Guest one = Guest.loggedIn(server.address(), " " + token.token() + "\r\n");
    Guest other = Guest.loggedIn(server.address(), token.token());
    assertThat(one.submit("/logout", "").statusCode()).isEqualTo(303);
    assertThat(one.get("/").statusCode()).isEqualTo(401);
    assertThat(other.get("/").statusCode()).isEqualTo(200);
    admin.revokeToken(token.id());
    assertThat(other.get("/").statusCode()).isEqualTo(401);
  }

  @Test
  void aChangeNeedsAFormOfThisSessionFromThisSite() {
    String id = submit("command: 'true', resources: {gpu: 1}");
    String cancel = "/jobs/" + id + "/cancel";
    Guest guest = guest("boss", Role.ADMIN);
    String foreignGuard =
        Guest.find("name=\"guard\" value=\"(\\w+)\"", guest("eve", Role.USER).html("/"));

    assertThat(guest.send("POST", cancel, "").statusCode()).isEqualTo(403);
    assertThat(guest.send("POST", cancel, "guard=" + foreignGuard).statusCode()).isEqualTo(403);
    assertThat(guest.submit(cancel, "", "Sec-Fetch-Site", "same-site").statusCode()).isEqualTo(403);
    assertThat(guest.get(cancel).statusCode()).isEqualTo(404);
    assertThat(
            stranger
                .send(
                    "POST",
                    "/login",
                    "token=" + server.adminToken(),
                    "Sec-Fetch-Site",
                    "cross-site")
                .statusCode())
        .isEqualTo(403);
    assertThat(state(id)).isEqualTo(JobState.WAITING);

    assertThat(guest.submit(cancel, "", "Sec-Fetch-Site", "same-origin").statusCode())
        .isEqualTo(303);
    assertThat(state(id)).isEqualTo(JobState.CANCELLED);
  }

  @Test
  void aFormLeadsBackOnlyToThisSite() {
    for (String back :
        List.of(
            "//other.invalid",
            "/\\other.invalid",
            "https://other.invalid",
            "/jobs\r\nSet-Cookie: a=b",
            "/\t/other.invalid")) {
      HttpResponse<String> answer =
          stranger.send(
              "POST", "/login", "token=" + server.adminToken() + "&back=" + Guest.escape(back));
      assertThat(Guest.header(answer, "Location")).as(back).isEqualTo("/");
    }
  }

  @Test
  void rolesApplyAsInTheApi() {
    String id = submit("command: echo private; sleep 600");
    String page = "/jobs/" + id;
    await("its start", () -> state(id) == JobState.RUNNING);
    assertThat(guest("boss", Role.ADMIN).html(page))
        .contains("echo private", "ask-cancel", "data-source");

    for (Guest other :
        List.of(guest("eve", Role.USER), guest(System.getProperty("user.name"), Role.VIEWER))) {
      assertThat(other.html(page)).doesNotContain("echo private", "ask-cancel", "data-source");
      assertThat(other.html("/node?name=n1")).doesNotContain("ask-drain");
      assertThat(other.get(page + "/output").statusCode()).isEqualTo(403);
      for (String action :
          List.of(page + "/cancel", page + "/hold", page + "/remedy", "/node/drain?name=n1")) {
        assertThat(other.submit(action, "change=" + Guest.escape("priority: 1")).statusCode())
            .as(action)
            .isEqualTo(403);
      }
    }
    assertThat(state(id)).isEqualTo(JobState.RUNNING);
  }
}
