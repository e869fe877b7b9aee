package dev.candor.server;

import static dev.candor.server.ScriptedAgent.join;
import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.access.CallerView;
import dev.candor.model.api.AttemptView;
import dev.candor.model.api.JobView;
import dev.candor.model.api.QueueView;
import dev.candor.model.api.Role;
import dev.candor.model.api.TokenView;
import dev.candor.model.api.UsageView;
import dev.candor.model.api.WhyView;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Termination;
import dev.candor.model.budget.BudgetView;
import dev.candor.model.budget.Spending;
import dev.candor.model.history.History;
import dev.candor.model.job.WaitReason;
import dev.candor.model.people.Means;
import dev.candor.model.resource.ResourceSeconds;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PeopleTest extends Running {
  private static Api ticket(Api machine, String request) {
    return machine.with(machine.post("/v1/tickets", request).as(TokenView.class).token());
  }

  private static CallerView whoami(Api api) {
    return api.get("/v1/whoami").as(CallerView.class);
  }

  private static TokenView make(Api api, String request) {
    return api.post("/v1/tokens", request).as(TokenView.class);
  }

  @Test
  void onlyAVoucherVouchesAndNeverForMoreThanAUser() {
    Api machine = admin.as("login1", "voucher");
    for (Api other :
        List.of(
            admin,
            admin.as("rack", "agent"),
            admin.as("ann", "user"),
            ticket(machine, "{user: ann}"))) {
      other.post("/v1/tickets", "{user: bob}").problem(403);
    }
    machine.post("/v1/tickets", "{user: ann, role: admin}").problem(400);
    machine.get("/v1/jobs").problem(403);
    machine.post("/v1/tokens", "{}").problem(403);
    machine.post("/v1/logins", "").problem(403);

    Api namesake = ticket(machine, "{user: %s, groups: [wheel]}".formatted(whoami(admin).user()));
    assertThat(whoami(namesake))
        .extracting(CallerView::role, CallerView::means, CallerView::via, CallerView::groups)
        .containsExactly(Role.USER, Means.MACHINE, "login1", List.of("wheel"));
    namesake.post("/v1/tokens", "{role: admin}").problem(403);
    namesake.post("/v1/tokens", "{role: voucher}").problem(403);
    namesake.send("DELETE", "/v1/tokens/admin", "").problem(404);
    assertThat(namesake.get("/v1/tokens").items(TokenView.class)).isEmpty();
    assertThat(
            namesake
                .send(
                    "GET",
                    "/v1/whoami",
                    "",
                    "Candor-User",
                    "bob",
                    "Candor-Role",
                    "admin",
                    "Candor-Groups",
                    "e30=")
                .as(CallerView.class))
        .isEqualTo(whoami(namesake));
  }

  @Test
  void allThatAMachineLetInEndsWithItsToken() {
    TokenView voucher = make(admin, "{user: login1, role: voucher}");
    Api ann = ticket(admin.with(voucher.token()), "{user: ann, groups: [vision]}");
    Api own = ann.with(make(ann, "{}").token());
    restart();
    Api again = admin.with(own.token());
    assertThat(whoami(again).groups()).containsExactly("vision");

    admin.send("DELETE", "/v1/tokens/" + voucher.id(), "");

    again.get("/v1/whoami").problem(401);
    admin.with(ann.token()).get("/v1/whoami").problem(401);
  }

  @Test
  void usersMakeAndRevokeOnlyTheirOwnAndNoneOutlastsItsSource() {
    Api ann = admin.as("ann", "user");
    TokenView own = make(ann, "{role: viewer}");
    assertThat(Duration.between(own.createdAt(), own.expiresAt())).hasDays(30);
    ann.post("/v1/tokens", "{user: bob}").problem(403);
    assertThat(ann.post("/v1/tokens", "{expires_in: 91d}").problem(400).detail())
        .contains("at most 90d");
    ann.with(own.token()).post("/v1/tokens", "{}").problem(403);
    admin.as("bob", "user").send("DELETE", "/v1/tokens/" + own.id(), "").problem(404);
    admin.as("ann", "viewer").post("/v1/tokens", "{role: user}").problem(403);

    TokenView brief = make(admin, "{user: cy, expires_in: 1h}");
    assertThat(make(admin.with(brief.token()), "{}").expiresAt())
        .isBefore(brief.expiresAt().plusSeconds(1));

    assertThat(ann.get("/v1/tokens").items(TokenView.class))
        .extracting(TokenView::id)
        .containsExactly(own.id());
    assertThat(ann.send("DELETE", "/v1/tokens/" + own.id(), "").status()).isEqualTo(204);
    ann.with(own.token()).get("/v1/jobs").problem(401);
  }

  @Test
  void anExpiredTokenOpensNothingAndItsJobsLoseAnAdminsRights() {
    Api brief = admin.with(make(admin, "{user: ops, role: admin, expires_in: 2s}").token());
    brief.submit("command: x");
    admin.post("/v1/tokens", "{user: rack, role: agent, expires_in: 1h}").problem(400);

    eventually(() -> brief.get("/v1/jobs").status() == 401);

    assertThat(brief.get("/metrics").problem(401).detail()).startsWith("this token expired ");
    assertThat(join(admin, "n1", "cpu=1").launch().submitter().admin()).isFalse();
  }

  @Test
  void anAdminOfAQueueControlsItsJobsAndSeesNoMoreOfThem() {
    admin.configure("queues: {lab: {admins: ['@leads'], queues: {a: {}}}, default: {}}");
    Api lead = ticket(admin.as("login1", "voucher"), "{user: lea, groups: [leads]}");
    Api ann = admin.as("ann", "user");
    ann.submit("{command: secret, queue: lab.a}");
    ann.submit("command: x");
    lead.submit("{command: x, queue: lab.a}");

    assertThat(lead.post("/v1/jobs/1/hold", "").text()).doesNotContain("\"sh\"");
    ann.post("/v1/jobs/1/release", "").problem(403);
    assertThat(lead.post("/v1/jobs/1/release", "").status()).isEqualTo(200);
    lead.get("/v1/jobs/1/logs").problem(403);
    assertThat(lead.send("PATCH", "/v1/jobs/1", "{queue: default}").problem(403).detail())
        .contains("that you administer");
    assertThat(lead.post("/v1/jobs/1/cancel", "").as(JobView.class).message())
        .isEqualTo("cancelled by lea");
    lead.post("/v1/jobs/2/cancel", "").problem(403);
    admin.post("/v1/jobs/3/hold", "");
    lead.post("/v1/jobs/3/release", "").problem(403);
  }

  @Test
  void theMachineThatAUserIsAtHasTheWordOnTheirGroupsUntilItIsRevoked() {
    TokenView first = make(admin, "{user: login1, role: voucher}");
    Api here = ticket(admin.with(first.token()), "{user: ann, groups: [vision]}");
    Api there = ticket(admin.as("n1", "voucher"), "{user: ann, groups: [users]}");
    Api laptop = admin.as("ann", "user");

    assertThat(Stream.of(here, there, here, laptop).map(api -> whoami(api).groups().getFirst()))
        .containsExactly("vision", "users", "vision", "vision");
    admin.send("DELETE", "/v1/tokens/" + first.id(), "");
    assertThat(whoami(laptop).groups()).isEmpty();
  }

  @Test
  void aNameThatMatchesNobodyDrawsAWarning() {
    ticket(admin.as("login1", "voucher"), "{user: ann, groups: [vision]}");

    assertThat(
            admin
                .configure(
                    "{groups: {g: [cy]}, queues: {lab: {submitters: [vision, '@vision', ann, cy, '@g', '@visoin', anne]}}}")
                .warnings())
        .satisfiesExactly(
            slip -> assertThat(slip).startsWith("vision is a group").contains("\"@vision\""),
            rest -> assertThat(rest).startsWith("@visoin, anne match nobody so far"));
  }

  @Test
  void aBudgetOutlastsARestartAndWhyTellsWhenItWillAllowAJob() {
    admin.configure(
        "queues: {default: {budget: {hours: {cpu: 9}, per: once}, user_budget: {hours: {cpu: 2}, per: week}}}");
    ScriptedAgent agent = join(admin, "n1", "cpu=4");
    admin.submit("{command: x, time_limit: 1h}");
    AttemptId first = agent.launch().id();
    eventually(
        () ->
            admin
                    .get("/v1/queues")
                    .items(QueueView.class)
                    .getFirst()
                    .budgets()
                    .getFirst()
                    .runsOutAt()
                != null);
    agent.end(first, Termination.SUCCEEDED);
    admin.awaitEnd("1");
    restart();
    join(admin, "n1", "cpu=4");
    admin.submit("{command: x, time_limit: 2h}");

    BudgetView budget = admin.get("/v1/usage").as(UsageView.class).budgets().getLast();
    AttemptView attempt = admin.attempts("1").getFirst();
    assertThat(budget.spent())
        .isEqualTo(
            ResourceSeconds.of(
                attempt.resources(),
                Duration.between(attempt.startedAt(), attempt.endedAt()).toMillis()));
    WhyView why = admin.get("/v1/jobs/2/why").as(WhyView.class);
    assertThat(why.reason()).isEqualTo(WaitReason.BUDGET);
    assertThat(why.estimatedStart()).isEqualTo(budget.renewsAt());
    assertThat(why.remedies()).singleElement().asString().contains("1h59m");
    assertThat(
            admin
                .get("/v1/history?since=" + attempt.endedAt().plusMillis(1))
                .as(History.class)
                .spent())
        .extracting(Spending::spent)
        .containsExactly(budget.spent(), budget.spent());
  }
}
