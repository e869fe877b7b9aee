package dev.candor.importers;

import static dev.candor.importers.Trials.assertRefused;
import static dev.candor.importers.Trials.fixture;
import static dev.candor.importers.Trials.notes;
import static dev.candor.importers.Trials.queue;
import static dev.candor.importers.Trials.running;
import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.importers.draft.Translation;
import dev.candor.importers.yarn.YarnImport;
import dev.candor.model.config.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class YarnImportTest {
  private static final String NODES = "{name: n, count: 10, resources: {cpu: 10, memory: 10Gi}}";

  private final Translation site = YarnImport.translate(fixture("capacity-scheduler.xml"));

  /** Properties are NAME=VALUE with ; between, and each gets a line from the second on. */
  private static Translation of(String properties) {
    StringBuilder xml = new StringBuilder("<configuration>\n");
    for (String property : properties.split(";", -1)) {
      String[] sides = property.stripLeading().split("=", 2);
      xml.append(
          "<property><name>yarn.scheduler.capacity.%s</name><value>%s</value></property>\n"
              .formatted(sides[0], sides[1]));
    }
    return YarnImport.translate(xml + "</configuration>");
  }

  private static String flood(String name, String queue, String user) {
    return "name: %s, queue: %s, user: %s, count: 200".formatted(name, queue, user);
  }

  @Test
  void queuesThatAllWantMoreGetTheirCapacityAndLendWhatIsLeftInProportion() {
    // Web and lab split the 10 cores of ops 5 to 4. The one user of speech stays at its capacity.
    assertThat(
            running(
                site,
                NODES,
                flood("w", "web", "eve"),
                flood("v", "lab.vision", "ann"),
                flood("s", "lab.speech", "bob")))
        .isEqualTo(Map.of("w", 55, "v", 35, "s", 10));
  }

  @Test
  void aQueueAloneStopsAtItsMaximumAndAUserAtTheFactorTimesItsCapacity() {
    assertThat(running(site, NODES, flood("w", "web", "eve"))).isEqualTo(Map.of("w", 80));
    assertThat(running(site, NODES, flood("a", "lab.vision", "ann"))).isEqualTo(Map.of("a", 45));
    assertThat(
            running(site, NODES, flood("a", "lab.vision", "ann"), flood("b", "lab.vision", "bob")))
        .isEqualTo(Map.of("a", 30, "b", 30));
  }

  @Test
  void aQueueTakesItsCapacityBack() {
    assertThat(
            running(
                site,
                NODES,
                flood("w", "web", "eve"),
                "at: 1m, name: v, queue: lab.vision, user: ann, count: 30"))
        .isEqualTo(Map.of("w", 70, "v", 30));
  }

  @Test
  void listsAddUpDownTheTreeAndAChildMayUndoAnExemption() {
    assertThat(queue(site, "web").terms().submitters()).isNull();
    assertThat(queue(site, "lab.speech").terms().submitters())
        .containsExactly("rené", "ann", "bob", "@staff");
    assertThat(queue(site, "lab.speech").admins()).containsExactly("rené");
    assertThat(queue(site, "ops").terms().submitters()).isEmpty();
    assertThat(queue(site, "lab.speech").terms().preemptible()).isFalse();
    assertThat(queue(site, "lab.vision").terms().preemptible()).isTrue();
    assertThat(queue(site, "lab.speech").terms().maxTimeLimit()).hasHours(2);
    assertThat(queue(site, "lab.speech").limit().runningJobs()).isEqualTo(3);
    assertThat(Config.parse(site.yaml()).placement())
        .map(rule -> rule.users() + rule.queue())
        .containsExactly("[ann]lab.vision", "[@staff]lab.speech", "[]web");
    assertThat(
            Config.parse(
                    of("root.queues=a,b; root.a.capacity=50; root.b.capacity=50; queue-mappings=u:%user:%primary_group")
                        .yaml())
                .placement())
        .map(rule -> rule.users() + rule.queue())
        .containsExactly("[@a]a", "[@b]b");
  }

  @Test
  void allThatDiffersIsListed() {
    assertThat(notes(site))
        .containsExactly(
            "0 user-limit-factor (not set) APPROXIMATED",
            "0 yarn.resourcemanager.scheduler.monitor.enable (not set) APPROXIMATED",
            "10 root.web.maximum-am-resource-percent DROPPED",
            "18 root.lab.vision.minimum-user-limit-percent APPROXIMATED",
            "22 root.lab.speech.maximum-application-lifetime APPROXIMATED");
    assertThat(
            notes(
                of(
                    "root.queues=a; root.a.capacity=50; root.a.capacity=100; root.a.novel=1; root.b.capacity=5")))
        .contains(
            "3 root.a.capacity DROPPED", "5 root.a.novel DROPPED", "6 root.b.capacity DROPPED")
        .noneMatch(note -> note.startsWith("4 "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      root.a.capacity=3w; root.b.capacity=1.0W                                          | 75 | 25
      root.a.capacity=70; root.b.capacity=2w                                            | 70 | 30
      root.a.capacity=9w; root.b.capacity=1w; root.a.maximum-capacity=50                | 50 | 10
      root.a.capacity=[memory=61440,vcores=60]; root.b.capacity=[memory=20Gi, vcores=20] | 60 | 20
      root.a.capacity=[memory=1w,vcores=40%]; root.b.capacity=[memory=1w,vcores=1w]     | 40 | 60
      root.a.capacity=100; root.b.capacity=100; legacy-queue-mode.enabled=false         | 50 | 50
      """)
  void everyWayToWriteACapacityGivesALoneUserThatMuch(String capacities, int a, int b) {
    assertThat(
            running(
                of("root.queues=a,b;" + capacities),
                NODES,
                flood("a", "a", "ann"),
                flood("b", "b", "bob")))
        .isEqualTo(Map.of("a", a, "b", b));
  }

  @Test
  void aPercentageBesideAmountsIsOfWhatTheyLeave() {
    String children =
        "root.p.queues=a,b; root.p.a.capacity=[memory=10Gi,vcores=10]; root.p.b.capacity=50; root.queues=p;";
    assertThat(
            running(
                of(children + "root.p.capacity=[memory=50Gi,vcores=50]"),
                NODES,
                flood("b", "p.b", "bob")))
        .isEqualTo(Map.of("b", 20));
    assertThat(notes(of(children + "root.p.capacity=100")))
        .contains("4 root.p.b.capacity APPROXIMATED");
  }

  @Test
  void aListThatTheDefaultAdministratorsMadeVoidIsSaidToHoldNow() {
    String note = "0 root.acl_administer_queue (not set) APPROXIMATED";
    assertThat(notes(of("root.queues=a; root.acl_submit_applications=ann"))).contains(note);
    assertThat(notes(of("root.queues=a; root.acl_submit_applications=*"))).doesNotContain(note);
  }

  @Test
  void labelsDecideWhereAQueueRuns() {
    Translation labelled =
        of(
            """
            root.queues=plain,big; user-limit-factor=-1; root.plain.capacity=100; root.big.capacity=0; \
            root.big.maximum-capacity=0; root.big.accessible-node-labels=ssd; \
            root.big.accessible-node-labels.ssd.capacity=100; root.big.default-node-label-expression=ssd""");
    String nodes =
        "{name: n, resources: {cpu: 7}}, {name: s, resources: {cpu: 3}, labels: {partition: ssd}}";
    assertThat(running(labelled, nodes, flood("p", "plain", "ann"))).isEqualTo(Map.of("p", 7));
    assertThat(running(labelled, nodes, flood("b", "big", "ann"))).isEqualTo(Map.of("b", 3));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      root.queues=a,b; root.a.capacity=70; root.b.capacity=50 | file:2: root.queues: their capacities add up to 120%
      root.queues=a; root.a.capacity=12,5                     | file:3: root.a.capacity: "12,5" is not a capacity
      root.queues=a; root.a.user-limit-factor=two             | "two" is neither a number
      root.queues=a,a                                         | two queues would be named "a"
      root.queues=a; queue-mappings=ann:a                     | is not a mapping like
      root.a.capacity=100                                     | root.queues names no queue
      root.queues=<a                                          | file:2: not valid XML
      """)
  void refusesWithTheCause(String properties, String cause) {
    assertRefused(() -> of(properties), cause);
  }

  @Test
  void refusesTooManyQueuesAtOnce() {
    String names =
        IntStream.range(0, 50_000).mapToObj(i -> "q" + i).collect(Collectors.joining(","));
    assertRefused(() -> of("root.queues=" + names), "file:2: root.queues: more than the limit");
  }

  @Test
  void loadsNothingFromOutside(@TempDir Path folder) throws IOException {
    Path other =
        Files.writeString(folder.resolve("other.xml"), "<configuration>secret</configuration>");
    String queues = "<property name='yarn.scheduler.capacity.root.queues' value='a'/>";
    assertRefused(
        () ->
            YarnImport.translate(
                "<!DOCTYPE c [<!ENTITY e SYSTEM '%s'>]><configuration>&e;</configuration>"
                    .formatted(other.toUri())),
        "remove it");
    Translation including =
        YarnImport.translate(
            "<configuration xmlns:xi='http://www.w3.org/2001/XInclude'><xi:include href='%s'/>%s</configuration>"
                .formatted(other.toUri(), queues));
    assertThat(notes(including)).contains("1 <include " + other.toUri() + "> DROPPED");
  }

  @Test
  void aCapacityOfMinusOneMakesNoPool() {
    Translation plain =
        of(
            "root.queues=default; root.default.capacity=100; root.accessible-node-labels=*; root.accessible-node-labels.default.capacity=-1; root.accessible-node-labels.default.maximum-capacity=-1");
    assertThat(plain.yaml()).doesNotContain("pool");
    assertThat(plain.notes()).noneMatch(note -> note.remark().contains("--label"));
  }
}
