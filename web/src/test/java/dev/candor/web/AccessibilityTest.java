package dev.candor.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.client.CandorClient;
import dev.candor.client.JobFilter;
import dev.candor.federation.member.ClusterMembership;
import dev.candor.federation.router.Router;
import dev.candor.model.api.JobView;
import dev.candor.model.attempt.Usage;
import dev.candor.model.job.WaitReason;
import dev.candor.server.Server;
import dev.candor.store.database.PostgresAddress;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Axe finds nothing serious on any page, empty or busy, light or dark, wide or narrow, and none is
 * wider than its window. {@code -Dpictures=FOLDER} saves a picture of each.
 */
class AccessibilityTest extends OnScene {
  private static final List<String> LISTS =
      List.of("/", "/jobs", "/queues", "/nodes", "/preemptions", "/waste?period=1d");
  private static final String CHECK =
      """
      const done = arguments[0];
      axe.run({resultTypes: ['violations']}).then(found => done(found.violations
        .filter(rule => ['serious', 'critical'].includes(rule.impact))
        .map(rule => `${rule.id} at ${rule.nodes[0].html}: ${rule.nodes[0].failureSummary}`)), failure => done([String(failure)]));""";
  private static String axe;

  private final List<String> findings = new ArrayList<>();

  @BeforeAll
  static void readAxe() throws IOException {
    try (InputStream file = AccessibilityTest.class.getResourceAsStream("/axe.min.js")) {
      axe = new String(file.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  @Test
  void onAnEmptyCluster() throws IOException {
    for (String path : LISTS) {
      open(path);
      check("empty" + path);
    }
    browser.click(".session form button");
    browser.awaitText("h1", "Log in");
    check("login");
    assertThat(findings).isEmpty();
  }

  @Test
  void onABusyCluster() throws IOException {
    BusyScene.fill(scene, 1);
    List<JobView> jobs = scene.admin.jobs(JobFilter.ALL).all().value().items();
    JobView array =
        jobs.stream()
            .filter(job -> job.tasks().failed() > 0 && job.tasks().running() > 0)
            .findFirst()
            .orElseThrow();
    JobView waiting =
        jobs.stream()
            .filter(
                job -> job.startedAt() == null && job.waiting().reason() == WaitReason.RESOURCES)
            .findFirst()
            .orElseThrow();
    scene.use("1", 0, new Usage(0.0, 1L << 28, 1L << 27, null));
    for (String path :
        Stream.concat(LISTS.stream(), Stream.of("/node?name=n3", "/jobs/1", "/jobs/" + array.id()))
            .toList()) {
      open(path);
      check("busy" + path);
    }
    open("/jobs/" + waiting.id());
    browser.awaitText(".why", "When it starts");
    check("waiting");
    browser.click("#ask-cancel");
    check("dialog");
    assertThat(findings).isEmpty();
  }

  @Test
  void onAMapOfCells() throws IOException {
    scene
        .join(IntStream.range(0, 210).mapToObj(node -> "n" + node).toList(), "cpu=8")
        .getLast()
        .shutDown();
    scene.running(scene.submit("ann", "count: 150, resources: {cpu: 5}"), 149);
    open("/nodes");
    check("cells");
    assertThat(findings).isEmpty();
  }

  @Test
  void onARouter(@TempDir Path folder) throws IOException {
    PostgresAddress database = SeveralServersTest.newDatabase();
    try (Router router =
            Router.start(
                Cluster.options(folder.resolve("router"), "the-admin's-token", null),
                database,
                null);
        Server _ =
            Server.start(
                Cluster.options(folder.resolve("east"), null, null),
                ClusterMembership.joining(database, "east", null));
        Server _ =
            Server.start(
                Cluster.options(folder.resolve("west"), null, null),
                ClusterMembership.joining(database, "west", null))) {
      logInAs(new CandorClient(router.address(), "the-admin's-token"));
      browser.click("nav a[href='/clusters']");
      browser.awaitText("main", "west");
      browser.awaitText("main", "east");
      check("clusters");
      browser.click("nav a[href='/waste']");
      browser.awaitText("main", "Each cluster has a report of its own");
      check("waste-of-clusters");
      browser.click("main a[href$='cluster=west']");
      browser.awaitText("main", "No task is running");
      browser.driver.get("about:blank");
    }
    assertThat(findings).isEmpty();
  }

  @Test
  void aFaultIsFound() throws IOException {
    browser.driver.executeScript(
        "document.querySelector('.top').append(document.createElement('button'))");
    check("fault");
    assertThat(findings).isNotEmpty().allMatch(finding -> finding.contains("button-name"));
  }

  /** Colours depend on the scheme and the layout on the width, so two looks cover all four. */
  private void check(String name) throws IOException {
    browser.driver.executeScript(axe);
    look(name, "dark", 360);
    look(name, "light", 1_280);
  }

  private void look(String name, String scheme, int width) throws IOException {
    browser.setScheme(scheme);
    browser.setWidth(width);
    String view = "%s-%s-%d".formatted(name.replaceAll("\\W", "-"), scheme, width);
    ((List<?>) browser.driver.executeAsyncScript(CHECK))
        .forEach(finding -> findings.add(view + ": " + finding));
    if (!browser.holds(
        "[document.documentElement, ...document.querySelectorAll('.card')].every(e => e.scrollWidth <= e.clientWidth)")) {
      findings.add(view + ": too wide");
    }
    String folder = System.getProperty("pictures");
    if (folder != null) {
      Files.write(
          Files.createDirectories(Path.of(folder)).resolve(view + ".png"), browser.picture());
    }
  }
}
